package machine

import (
	"os"
	"os/user"
	"runtime"
	"slices"
	"strconv"
	"sync"
)

func hostname() string {
	name, _ := os.Hostname() // without one, it is unknown
	return name
}

func userName() string {
	current, err := user.Current()
	if err != nil {
		return ""
	}
	return current.Username
}

// groupNames lists the groups of this process. One that has no name in reach, as
// with a directory service that only the C library can ask, is listed by its number.
var groupNames = sync.OnceValue(func() Answer {
	ids, err := groupIDs()
	if err != nil {
		return nil
	}
	names := append(Answer{}, ids...)
	for i, id := range ids {
		if group, err := user.LookupGroupId(id); err == nil {
			names[i] = group.Name
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
})

func groupIDs() ([]string, error) {
	if runtime.GOOS == "windows" {
		current, err := user.Current()
		if err != nil {
			return nil, err
		}
		return current.GroupIds()
	}
	numbers, err := os.Getgroups()
	var ids []string
	for _, number := range append(numbers, os.Getegid()) {
		ids = append(ids, strconv.Itoa(number))
	}
	return ids, err
}
