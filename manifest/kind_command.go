package manifest

func init() { registerKind[CommandGate]("command") }

// CommandGate refuses commands.
type CommandGate struct {
	GateCommon
	Commands []CommandPattern `json:"commands" stricter:"more" doc:"Patterns such as \"terraform destroy\": a program, and words that occur in its arguments."`
	Allow    []CommandPattern `json:"allow,omitempty" stricter:"fewer" doc:"Exceptions. Each excuses only the options that it names."`
	Branches []Branch         `json:"branches,omitempty" stricter:"more-or-all" doc:"Act only for these branches: a push's destination, else the current branch. * is a wildcard."`
}
