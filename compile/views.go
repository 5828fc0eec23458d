package compile

import (
	"slices"

	"github.com/celgate/celgate/internal/celenv"
	"github.com/celgate/celgate/internal/encoding/configtree"
	"github.com/celgate/celgate/internal/facts"
	"github.com/celgate/celgate/policy"
)

// viewsOf returns the view of each file: all that its layer declares about tools, programs and
// secrets. Layers that declare nothing share a view, so that a command is analysed once for all of them.
func (c *compiler) viewsOf(files []policy.File) []*celenv.View {
	type audience struct {
		layer      string
		packGuards bool
	}
	configs, plain := c.configsOf(files), &celenv.View{}
	views, made := make([]*celenv.View, len(files)), map[audience]*celenv.View{}
	for i := range files {
		config := configs[files[i].Layer]
		if config == nil {
			views[i] = plain
			continue
		}
		key := audience{files[i].Layer, config.Programs != nil && isGuardPack(&files[i])}
		if made[key] == nil {
			if key.packGuards {
				config = new(*config)
				config.Programs = asSecondReadings(config.Programs)
			}
			made[key] = &celenv.View{Number: len(made) + 1, Config: config}
		}
		views[i] = made[key]
	}
	return views
}

// isGuardPack reports whether a file is a built-in pack that stops calls. Its hooks name programs that the
// built-in table lacks, and a declaration of one must not get a call past them.
func isGuardPack(file *policy.File) bool {
	return configtree.IsPack(file.Name) && slices.ContainsFunc(file.Hooks, func(h policy.Hook) bool { return h.Deny != "" || h.Ask != "" })
}

// configsOf merges the declarations of each layer that has any.
func (c *compiler) configsOf(files []policy.File) map[string]*facts.Config {
	configs := map[string]*facts.Config{}
	for i := range files {
		file := &files[i]
		if len(file.Tools)+len(file.Wrappers)+len(file.Programs)+len(file.Secrets) == 0 {
			continue
		}
		if configs[file.Layer] == nil {
			configs[file.Layer] = &facts.Config{Tools: map[string]facts.ToolFields{}}
		}
		config, at := configs[file.Layer], place{origin: file.Origin, file: file.Name, owner: "policy"}
		config.Wrappers = union(config.Wrappers, file.Wrappers)
		config.Programs = append(config.Programs, c.declarePrograms(file, at)...)
		config.Secrets = append(config.Secrets, c.declareSecrets(file, at)...)
		for name, tool := range file.Tools {
			had := config.Tools[name]
			config.Tools[name] = facts.ToolFields{
				Command: union(had.Command, tool.Command),
				Read:    union(had.Read, tool.Read),
				Write:   union(had.Write, tool.Write),
				Delete:  union(had.Delete, tool.Delete),
				URL:     union(had.URL, tool.URL),
			}
		}
	}
	for _, config := range configs {
		config.Programs.Sort()
	}
	return configs
}

func union(a, b []string) []string {
	all := slices.Concat(a, b)
	slices.Sort(all)
	return slices.Compact(all)
}
