package wire

// A Tool is a tool's whole definition, as JSON values.
type Tool map[string]any

// Name returns the name by which the tool is called.
func (t Tool) Name() string {
	name, _ := t["name"].(string)
	return name
}

// ToolsIn returns the tools of a listing, as they were sent and as values.
func ToolsIn(result Object) (sent []Object, tools []Tool, err error) {
	if sent, err = result.Objects("tools"); err != nil {
		return nil, nil, err
	}
	tools = make([]Tool, len(sent))
	for i, object := range sent {
		if err := object.checkNames([]string{"description", "inputSchema"}); err != nil {
			return nil, nil, err
		}
		if tools[i], err = object.Decode(); err != nil {
			return nil, nil, Errorf(InternalError, "the definition of the tool %q is %w", object.Text("name"), err)
		}
	}
	return sent, tools, nil
}
