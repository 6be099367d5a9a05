package install

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"graphside/harvest"
	"graphside/internal/base/paths"
	"graphside/internal/harness"
)

// cbmSkill is where CBM's skill goes, whether we or CBM's own installer put it there.
const cbmSkill = "skills/codebase-memory/SKILL.md"

// daemonExit is how long CBM's daemon is given to notice that its last session ended.
const daemonExit = 3 * time.Second

type harvestRecord struct {
	CBMVersion string `json:"cbmVersion"`
	// Files are relative to OMP's user directory.
	Files []string `json:"files"`
}

// Harvest copies the skill, rule and agents of the user's CBM into OMP's user directory.
func Harvest(ctx context.Context, o Options) error {
	j, err := newJob(nil, o)
	if err != nil {
		return err
	}
	at, err := ompSite()
	if err != nil {
		return err
	}
	h, err := j.harvest(ctx)
	if errors.Is(err, paths.ErrNoCBM) {
		return fmt.Errorf("%w; run `augment cbm install`", err)
	}
	if err != nil {
		return err
	}
	p, err := j.carryOut(ctx, []item{harvested{at, h}}, item.install)
	if err != nil {
		return err
	}
	j.report(harness.OMP, p, "harvested CBM "+h.Version, "up to date with CBM "+h.Version)
	return nil
}

// HarvestDue reports whether OMP has our plugin but not the guidance of this version of CBM.
func HarvestDue(cbmVersion string) bool {
	at, err := ompSite()
	if err != nil || cbmVersion == "" || !(omp{}).inspect(at).Registered {
		return false
	}
	rec, err := loadRecord()
	if err != nil {
		return false
	}
	last, ok := rec.Harvests[at.dir]
	if !ok {
		return !exists(at.harvestPath(cbmSkill))
	}
	return last.CBMVersion != cbmVersion ||
		slices.ContainsFunc(last.Files, func(name string) bool { return !exists(at.harvestPath(name)) })
}

func (j *job) harvest(ctx context.Context) (harvest.Harvest, error) {
	binary, _, err := ChooseCBM()
	if err != nil {
		return harvest.Harvest{}, err
	}
	h, err := harvest.FromCBM(ctx, binary)
	// The session that the guard protects may be our sidecar's, which the next hook starts again.
	if !errors.Is(err, harvest.ErrDaemon) || j.DryRun || j.StopSidecar == nil || j.StopSidecar(ctx) != nil {
		return h, err
	}
	for start := time.Now(); errors.Is(err, harvest.ErrDaemon) && time.Since(start) < daemonExit; {
		time.Sleep(daemonExit / 10)
		h, err = harvest.FromCBM(ctx, binary)
	}
	return h, err
}

// harvestDuringInstall never fails: the plugin works without CBM's guidance.
func (j *job) harvestDuringInstall(ctx context.Context, at site) item {
	if at.project != "" {
		return remark("CBM's guidance stays out of projects; `augment cbm harvest` puts it in OMP's user directory")
	}
	h, err := j.harvest(ctx)
	switch {
	case errors.Is(err, paths.ErrNoCBM):
		return remark("found no CBM, so only Go, TypeScript, JavaScript and Python are covered; for other languages run `augment cbm install`, then `augment install omp`")
	case err != nil:
		return remark(fmt.Sprintf("skipped CBM's guidance (%v); `augment cbm harvest` does that step alone", err))
	}
	return harvested{at, h}
}

// A remark is an item that only tells the user something.
type remark string

func (r remark) install(p *plan) error {
	p.note("%s", r)
	return nil
}

func (remark) uninstall(*plan) error { return nil }

// harvestPath is where OMP looks for one of harvest's files.
func (at site) harvestPath(name string) string {
	if agent, ok := strings.CutPrefix(name, "agents/"); ok {
		return filepath.Join(at.agents, agent)
	}
	return filepath.Join(at.dir, name)
}

// harvested is CBM's guidance in OMP's user directory.
type harvested struct {
	at site
	harvest.Harvest
}

func (h harvested) install(p *plan) error {
	for _, name := range p.record.Harvests[h.at.dir].Files {
		if h.Files[name] == nil {
			if err := (document{path: h.at.harvestPath(name)}).uninstall(p); err != nil {
				return err
			}
		}
	}
	names := slices.Sorted(maps.Keys(h.Files))
	for _, name := range names {
		doc := document{h.at.harvestPath(name), h.Files[name]}
		c, err := open(doc.path)
		if err != nil {
			return err
		}
		if _, ours := p.record.Files[c.path]; c.before.exists && !ours {
			p.note("kept %s, which CBM or you installed", tilde(doc.path))
		} else if err := doc.install(p); err != nil {
			return err
		}
	}
	p.record.Harvests[h.at.dir] = harvestRecord{h.Version, names}
	return nil
}

func (h harvested) uninstall(p *plan) error {
	// A harvest with no files removes those of the last.
	err := harvested{at: h.at}.install(p)
	delete(p.record.Harvests, h.at.dir)
	return err
}
