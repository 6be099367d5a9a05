package install

import "context"

// An item is one thing that an installation consists of.
type item interface {
	install(*plan) error
	uninstall(*plan) error
}

// carryOut plans step for all items and, unless this is a dry run, applies the plan.
func (j *job) carryOut(ctx context.Context, items []item, step func(item, *plan) error) (p *plan, err error) {
	var held *lock
	if !j.DryRun {
		if held, err = acquire(ctx); err != nil {
			return nil, err
		}
		defer held.release()
	}
	rec, err := loadRecord()
	if err == nil && held != nil {
		err = held.recover(rec)
	}
	if err != nil {
		return nil, err
	}
	p = &plan{record: rec}
	if !j.FollowLinks {
		p.untrustedProject = j.Project
	}
	for _, it := range items {
		if err := step(it, p); err != nil {
			return nil, err
		}
	}
	if j.DryRun {
		return p, nil
	}
	if err := held.announce(p); err != nil {
		return nil, err
	}
	if err := p.apply(); err != nil {
		held.settle()
		return nil, err
	}
	if err := held.save(rec); err != nil {
		return nil, err
	}
	held.settle()
	return p, nil
}
