package access

import (
	"net"

	"golang.org/x/sys/windows"
)

const errNobodyListens = windows.WSAECONNREFUSED

// listenPrivately relies on the access list that the socket inherits from its directory.
func listenPrivately(path string) (net.Listener, error) { return net.Listen("unix", path) }
