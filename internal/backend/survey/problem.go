package survey

import (
	"errors"

	"graphside/internal/graph"
)

// UseCBM is the way out for a project that no built-in backend can take.
const UseCBM = "index it with CBM (`augment cbm install`)"

// Refusal explains an error of Walk.
func Refusal(err error) *graph.Problem {
	p := &graph.Problem{Reason: graph.Refused, Cause: err.Error(), Fix: "make the directory readable"}
	if errors.Is(err, ErrTooLarge) {
		p.Fix, p.Err = UseCBM+", or list what need not be indexed in .cbmignore", graph.ErrTooLarge
	}
	return p
}

// Crowded is the problem of a directory outside git with more than graph.MaxLoose projects.
func Crowded(dir, language string) *graph.Problem {
	return &graph.Problem{Reason: graph.Refused, Cause: dir + " holds many separate " + language + " projects", Fix: "work in one of them, or name it with -C"}
}

// NoProject is the problem of an area where the built-in backends have found nothing.
func NoProject(area graph.Area) *graph.Problem {
	return &graph.Problem{
		Reason: graph.NotIndexed, Cause: area.Place() + " is in no Go module and no project of TypeScript, JavaScript or Python, and the built-in graphs are for those alone",
		Fix: "unset AUGMENT_GRAPH, so that CBM is used for other languages",
	}
}
