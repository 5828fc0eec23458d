package machine

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/celgate/celgate/internal/encoding/configtree"
	"github.com/celgate/celgate/internal/facts/repo"
	"github.com/celgate/celgate/internal/facts/shell"
)

// A settingsReader finds what one tool's settings select, without running the tool.
type settingsReader struct {
	dir, home string
	variables []string // that the call sets, as NAME=value; the rest are celgate's own
	files     []string // that have been looked for
}

func (d *disk) target(q Question) Answer {
	t, ok := toolOf(&shell.Command{Name: at(q.Args, 0)})
	if !ok || !d.sharesEnvironment || !isDirectory(q.Path) {
		return nil
	}
	r := &settingsReader{dir: q.Path, home: d.paths.Home, variables: q.Args[1:]}
	for name := range strings.FieldsSeq(t.redirects) {
		if name == strings.ToUpper(name) && r.getenv(name) != "" {
			return nil
		}
	}
	var target string
	switch named := r.getenv(t.variable); {
	case t.settings == aws:
		target = r.awsProfile()
	case named != "":
		return Answer{named, fromEnvironment}
	case t.settings == kube:
		target = r.kubeContext()
	case t.settings == gcloud:
		target = r.gcloudProject()
	default:
		target = r.terraformWorkspace()
	}
	if target == "" {
		return nil
	}
	return append(Answer{target}, r.files...)
}

func (r *settingsReader) getenv(name string) string {
	for _, entry := range r.variables {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return os.Getenv(name)
}

// read returns a file's text, which is empty if there is no such file.
func (r *settingsReader) read(name string) (text string, ok bool) {
	if strings.HasPrefix(name, "~") { // a shell expands it after a colon, and the tool does not
		return "", false
	}
	if !filepath.IsAbs(name) {
		name = filepath.Join(r.dir, name)
	}
	r.files = append(r.files, filepath.ToSlash(name))
	if target, err := filepath.EvalSymlinks(name); err == nil && target != name {
		r.files = append(r.files, filepath.ToSlash(target))
	}
	text, err := repo.ReadSmallFile(name)
	return text, err == nil || errors.Is(err, fs.ErrNotExist)
}

// kubeContext takes the first file that names one, as kubectl does.
func (r *settingsReader) kubeContext() string {
	for _, name := range filepath.SplitList(cmp.Or(r.getenv("KUBECONFIG"), r.home+"/.kube/config")) {
		if name == "" {
			continue
		}
		text, ok := r.read(name)
		parsed := configtree.Parse("kubeconfig.yaml", []byte(text), len(text)*2+1)
		if !ok || len(parsed.Faults) > 0 {
			return ""
		}
		if n := parsed.Root.Get("current-context"); n != nil && !n.Is(configtree.Null) && n.Text != "" {
			return n.Text
		}
	}
	return ""
}

// awsProfile is unknown where keys take a profile's place, or versions of the tool disagree.
func (r *settingsReader) awsProfile() string {
	profile, older := r.getenv("AWS_PROFILE"), r.getenv("AWS_DEFAULT_PROFILE")
	if r.getenv("AWS_ACCESS_KEY_ID") != "" || profile != "" && older != "" && profile != older {
		return ""
	}
	return cmp.Or(profile, older, "default")
}

func (r *settingsReader) gcloudProject() string {
	dir := r.home + "/.config/gcloud"
	if runtime.GOOS == "windows" {
		dir = r.getenv("APPDATA") + "/gcloud"
	}
	dir = cmp.Or(r.getenv("CLOUDSDK_CONFIG"), dir)
	active, ok := r.read(dir + "/active_config")
	text, readable := r.read(dir + "/configurations/config_" + cmp.Or(r.getenv("CLOUDSDK_ACTIVE_CONFIG_NAME"), active, "default"))
	if !ok || !readable {
		return ""
	}
	var section, project string
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if end := strings.IndexAny(line, "=:"); strings.HasPrefix(line, "[") {
			section = line
		} else if end > 0 && section == "[core]" && strings.TrimSpace(line[:end]) == "project" {
			project = strings.TrimSpace(line[end+1:])
		}
	}
	return project
}

func (r *settingsReader) terraformWorkspace() string {
	name, ok := r.read(cmp.Or(r.getenv("TF_DATA_DIR"), ".terraform") + "/environment")
	if !ok || strings.ContainsAny(name, "\r\n") {
		return ""
	}
	return cmp.Or(name, "default")
}
