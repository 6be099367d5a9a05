package conformance

import (
	"testing"

	"graphside/internal/base/language"
)

var golang = Dialect{
	Extension: ".go", Comment: "//",
	Setup:   "-- go.mod --\nmodule shop\n\ngo 1.22\n-- make.go --\npackage shop\n\n//go:generate touch ran\n",
	Library: "package shop\n\nfunc %s() {}\n",
	Caller:  "package shop\n\nfunc %s() {\n\tsave()\n}\n",
	Broken:  "package shop\n\nfunc damaged() {\n\tprint(,)\n}\n",
}

var python = Dialect{
	Extension: ".py", Comment: "#",
	Setup:   "-- setup.py --\nopen(__file__ + '.ran', 'w')\n-- conftest.py --\nopen(__file__ + '.ran', 'w')\n",
	Library: "import os\n\ndef %s():\n    pass\n",
	Caller:  "from library import save\n\ndef %s():\n    save()\n",
	Broken:  "import os\n\ndef damaged():\n    print(,]\n",
}

func TestGo(t *testing.T) {
	Run(t, golang, false)
	t.Run("cases", func(t *testing.T) { RunCases(t, language.Go) })
}

func TestPython(t *testing.T) {
	Run(t, python, false)
	t.Run("cases", func(t *testing.T) { RunCases(t, language.Python) })
}

func TestPythonThroughCBM(t *testing.T) { Run(t, python, true) }

func TestTheLanguagesThatOnlyCBMHas(t *testing.T) { RunCases(t, "") }
