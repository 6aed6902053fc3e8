package main

import (
	"errors"
	"fmt"
	"strconv"
)

// figure is one line of the table.
type figure struct {
	job, measure, ours, peer, target string
	met                              bool
}

// faster records how many times as fast as a peer circa was. A target of 0 shows it without judging it.
func (b *bench) faster(job string, ours result, peerName string, peer result, target float64) {
	peerText := fmt.Sprintf("%s: %.3g s, %.0f MB", peerName, peer.Seconds, peer.PeakMB)
	if compute := peer.computeSeconds(); compute > 0 {
		peerText += fmt.Sprintf(" (compute alone %.3g s)", compute)
	}
	ratio := peer.Seconds / ours.Seconds
	f := figure{job, "speed", fmt.Sprintf("**%.2f×**: %.3g s, %.0f MB", ratio, ours.Seconds, ours.PeakMB), peerText, "", ratio >= target}
	if target > 0 {
		f.target = fmt.Sprintf("≥ %g×", target)
	}
	b.figures = append(b.figures, f)
}

// fasterThanCompute is faster with the peer's start-up and loading left out, and circa's left in.
func (b *bench) fasterThanCompute(job string, ours result, peerName string, peer result, target float64) {
	b.faster(job, ours, peerName+", compute alone", result{Seconds: peer.computeSeconds(), PeakMB: peer.PeakMB}, target)
}

// atLeast records a measure that must reach a target. The peer's text may be empty.
func (b *bench) atLeast(job, measure string, got, target float64, peer string) {
	b.figures = append(b.figures, figure{job, measure, short(got), peer, "≥ " + short(target), got >= target})
}

// atMost records a measure that must not pass a target.
func (b *bench) atMost(job, measure string, got, target float64, peer string) {
	b.figures = append(b.figures, figure{job, measure, short(got), peer, "≤ " + short(target), got <= target})
}

func short(x float64) string { return strconv.FormatFloat(x, 'g', 4, 64) }

// printFigures writes a Markdown table, and returns an error if a row failed or a figure missed.
func (b *bench) printFigures() error {
	fmt.Println("| Job | Measure | circa | Peer | Target | |\n|---|---|---|---|---|---|")
	errs := b.failures
	for _, f := range b.figures {
		verdict := "met"
		if f.target == "" {
			verdict = ""
		} else if !f.met {
			verdict = "**missed**"
			errs = append(errs, fmt.Errorf("%s: %s missed its target", f.job, f.measure))
		}
		fmt.Printf("| %s | %s | %s | %s | %s | %s |\n", f.job, f.measure, f.ours, f.peer, f.target, verdict)
	}
	return errors.Join(errs...)
}
