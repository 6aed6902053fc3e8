package keys

import (
	"cmp"
	"slices"

	"github.com/circa/circa/format/table"
)

// Follow has readers that work side by side, on an input each, judge headers as one reader would. This one takes from
// before the latest heading of the inputs before its own, and sends the latest to after, which must have room for it.
func (r *Reader) Follow(before <-chan *table.Heading, after chan<- *table.Heading) {
	r.before, r.after = before, after
}

// Heading returns that of the latest input that named its columns, or nil.
func (r *Reader) Heading() *table.Heading {
	if r.before != nil {
		r.heading, r.before = <-r.before, nil
	}
	return r.heading
}

// passHeading takes that of the current input, which is nil if it has none, and checks it against the one before.
func (r *Reader) passHeading(own *table.Heading) (err error) {
	positions := slices.DeleteFunc(r.options.members(), func(ref string) bool { return position(ref) < 0 })
	earlier := r.Heading()
	r.heading = cmp.Or(own, earlier)
	if r.after != nil {
		r.after <- r.heading
		r.after = nil
	}
	if own == nil || earlier == nil {
		return nil
	}
	notices, err := own.CheckSame(earlier, slices.Compact(slices.Sorted(slices.Values(positions))))
	if r.Notices = append(r.Notices, notices...); err != nil {
		return r.input.src.Errorf(0, "%w", err)
	}
	return nil
}
