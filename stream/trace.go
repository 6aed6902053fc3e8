package stream

import (
	"fmt"

	"github.com/circa/circa/distinct"
	"github.com/circa/circa/frequency"
)

// Tracer receives the random choices of one copy of a reference method, and then its steps.
// A function that is nil is not called.
type Tracer struct {
	// Start gets the summary's parameters and the formula of each hash function.
	Start     func(p Parameters, hashes []string)
	Distinct  func(distinct.Step)
	Frequency func(frequency.Step)
}

// startTrace sends the random choices to the tracer, and has the steps follow.
func (s *Summary) startTrace(t *Tracer) error {
	var hashes []string
	switch p := s.parameters; {
	case p.Method == BJKST:
		b := find[*distinct.BJKST](s)
		b.SetTrace(t.Distinct)
		hashes = []string{b.Hashes()[0].String()}
	case p.Method == AMS && p.Command == CommandDistinct:
		a := find[*distinct.AMS](s)
		a.SetTrace(t.Distinct)
		hashes = []string{a.Hashes()[0].String()}
	case p.Method == CountMin:
		for _, hash := range traceFrequency[*frequency.CountMin](s, t).Hashes() {
			hashes = append(hashes, hash.String())
		}
	case p.Method == AMS:
		hashes = []string{traceFrequency[*frequency.SecondMoment](s, t).Hashes()[0].String()}
	default:
		return OptionError{fmt.Errorf("the method %s has no trace; the reference methods %s, %s and %s have", p.Method, AMS, BJKST, CountMin)}
	}
	if t.Start != nil {
		t.Start(s.parameters, hashes)
	}
	return nil
}

type traceable[S any] interface {
	mergeable[S]
	Add([]byte, int64) error
	SetTrace(func(frequency.Step))
}

// traceFrequency has the sketch, which is the summary's last part, take its keys one at a time.
func traceFrequency[S traceable[S]](s *Summary, t *Tracer) S {
	f := s.parts[len(s.parts)-1].(*fed[S])
	f.sketch.SetTrace(t.Frequency)
	f.feed = feedEach
	return f.sketch
}
