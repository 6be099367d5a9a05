package graph

// The labels that the built-in backends give a Def. They are CBM's, where constants are Variables.
// The members of an enum are Fields.
const (
	LabelFile      = "File"
	LabelFunction  = "Function"
	LabelMethod    = "Method"
	LabelClass     = "Class"
	LabelStruct    = "Struct"
	LabelInterface = "Interface"
	LabelEnum      = "Enum"
	LabelType      = "Type"
	LabelVariable  = "Variable"
	LabelField     = "Field"
)

// IsFunction reports whether a label is that of a function or a method.
func IsFunction(label string) bool { return label == LabelFunction || label == LabelMethod }
