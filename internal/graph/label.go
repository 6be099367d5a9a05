package graph

// The labels that the built-in backends give a Def. They are CBM's, where constants are Variables.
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
)
