package cli

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/spf13/cobra"

	"github.com/circa/circa/cluster"
	"github.com/circa/circa/cmd/circa/internal/report"
	"github.com/circa/circa/format/graphs"
	"github.com/circa/circa/graph"
)

const (
	shownClusters   = 20
	shownCandidates = 4
	// Of a cluster's best-connected members, programs get listedMembers and people see shownMembers.
	listedMembers, shownMembers = 5, 3
	// smallTurn is the sine of an angle that leaves an embedding much as it was.
	smallTurn = 0.1
)

const certificateEpsHelp = "relative error of the eigenvalue behind the k-way expansion"

// clusterCountFlags adds -k and --max-k.
func clusterCountFlags(cmd *cobra.Command, k, maxK *int, usualMaxK string) {
	cmd.Flags().VarP(&whole{k, 1, cluster.MaxK}, "clusters", "k", "the number of clusters (default: chosen from the eigenvalues)")
	cmd.Flags().Var(&whole{maxK, 2, cluster.MaxK}, "max-k", "the largest k to consider without -k (default: "+usualMaxK+")")
	cmd.MarkFlagsMutuallyExclusive("clusters", "max-k")
}

func allEigenvaluesFlag(cmd *cobra.Command, all *bool) {
	cmd.Flags().BoolVar(all, "all-eigenvalues", false, "find an eigenvalue for each cluster even if there are many, for a tighter bound")
}

// addClustering adds a clustering, its certificate and any evidence for its k, and sets the headline.
// The clusters have their numbers as names unless names is given.
func addClustering(answer *report.Answer, c cluster.Clustering, names []string) {
	addClusteringWith(answer, c, clusterTable(c, names))
}

// addNetworkClustering is addClustering with each cluster's best-connected members.
func addNetworkClustering(answer *report.Answer, network *graphs.Network, c cluster.Clustering, names []string) {
	t := clusterTable(c, names)
	t.Columns = append(t.Columns, report.Column{Key: "best_connected", Label: "best connected"})
	hubs := make([]report.List, c.K)
	for label, members := range network.Graph.BestConnected(c.Labels, c.K, listedMembers) {
		list := report.ListOf(members, func(v int32) report.Value { return report.Text(network.Names.Name(int(v))) })
		hubs[label] = list[:min(len(list), shownMembers)]
		t.Rows[label] = append(t.Rows[label], report.ShownAs(list, hubs[label]))
	}
	if addClusteringWith(answer, c, t); c.K == 1 {
		return
	}
	doubt, largest := "", largestFirst(c)[0]
	if c.Evidence != nil && !c.Evidence.Significant {
		doubt = ", which may be due to chance"
	}
	answer.Headline = fmt.Sprintf("There are %s clusters at modularity %.3f%s. The largest has %s vertices, around %s.", report.Words(report.Int(c.K)),
		c.Modularity, doubt, report.Words(report.Int(c.Clusters[largest].Size)), report.Words(hubs[largest]))
}

func addClusteringWith(answer *report.Answer, c cluster.Clustering, clusters report.Table) {
	answer.Notice(c.Notices...)
	answer.Headline = fmt.Sprintf("There are %d clusters. %s", c.K, verdict(c))
	if c.K == 1 {
		answer.Headline = "There is one cluster."
	}
	answer.Add("k", "clusters", report.Int(c.K))
	answer.Add("unassigned", labelIf(c.Unassigned > 0, "unassigned"), report.Int(c.Unassigned))
	addModularity(answer, c)
	answer.Add("kway_expansion", "k-way expansion", report.Estimate(c.Expansion))
	answer.Add("worst_conductance", "", report.Number(c.Worst))
	answer.Add("mean_conductance", "mean conductance", report.Number(c.Mean))
	answer.Add("least_mean_conductance", "least possible mean", report.Estimate(c.LeastMean))
	addGap(answer, c)
	answer.Add("eigenvalues", "", report.ListOf(c.Eigenvalues, report.Estimate))
	addLargestFirst(answer, c, clusters)
	answer.Say("%s", verdict(c))
	if worst := slices.IndexFunc(c.Clusters, func(part graph.Part) bool { return part.Conductance == c.Worst }); c.Worst > 0 && worst >= 0 {
		answer.Say("The worst cluster is %s, of size %s.%s", report.Words(clusters.Rows[worst][0]), report.Words(report.Int(c.Clusters[worst].Size)), betterSeen(c))
	}
	if byEigenvectors(c) {
		answer.Say("%s", stability(c))
	}
	if c.Evidence != nil {
		addEvidence(answer, c)
	}
	if c.Choice != nil {
		addChoice(answer, c)
	}
}

// addModularity adds the ordinary one, and that at any other resolution which was sought.
func addModularity(answer *report.Answer, c cluster.Clustering) {
	e := c.Evidence
	if e == nil {
		answer.Add("modularity", "modularity", report.Number(c.Modularity))
		return
	}
	label := "modularity"
	if e.Resolution != 1 {
		label = modularityAt(1)
	}
	answer.Add("modularity", label, report.Number(c.Modularity))
	answer.Add("modularity_at_resolution", labelIf(e.Resolution != 1, modularityAt(e.Resolution)), report.Number(e.Modularity))
	answer.Add("resolution", "", report.Number(e.Resolution))
}

func modularityAt(resolution float64) string {
	return fmt.Sprintf("modularity at resolution %v", resolution)
}

// byEigenvectors is false for Leiden's communities, of which the gaps between eigenvalues say little.
func byEigenvectors(c cluster.Clustering) bool { return c.Evidence == nil || c.Evidence.Spectral }

// addLargestFirst shows the largest clusters of a long table. Programs get the rows in the order of their labels.
func addLargestFirst(answer *report.Answer, c cluster.Clustering, t report.Table) {
	if c.K <= t.Show {
		answer.AddTable("clusters", t)
		return
	}
	shown := report.Table{Columns: t.Columns, Show: t.Show}
	for _, label := range largestFirst(c) {
		shown.AddRow(t.Rows[label]...)
	}
	answer.AddTable("", shown)
	answer.AddTable("clusters", unlabelled(t))
}

// largestFirst orders the labels by the sizes of their clusters.
func largestFirst(c cluster.Clustering) []int {
	order := make([]int, c.K)
	for label := range order {
		order[label] = label
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(c.Clusters[b].Size, c.Clusters[a].Size) })
	return order
}

// unlabelled returns a table that only programs see.
func unlabelled(t report.Table) report.Table {
	t.Columns = slices.Clone(t.Columns)
	for i := range t.Columns {
		t.Columns[i].Label = ""
	}
	return t
}

func addEvidence(answer *report.Answer, c cluster.Clustering) {
	e, finder := c.Evidence, "leiden"
	if e.Spectral {
		finder = "spectral"
		answer.Say("The eigenvectors found these communities; those of the Leiden algorithm, at modularity %.3f, are not clearly better.", e.Leiden)
	}
	switch {
	case c.K == 1:
		answer.Say("The graph shows no communities at this resolution.")
	case !e.Significant:
		answer.Say("These are no clear communities: a random graph with the same degrees splits about as well.")
	case math.IsNaN(e.Chance):
		answer.Say("The communities are stronger than chance: they shorten the graph's description.")
	case e.Resolution != 1:
		answer.Say("The communities are stronger than chance: with its edges shuffled, the graph's %s reaches %.3f.", modularityAt(e.Resolution), e.Chance)
	default:
		answer.Say("The communities are stronger than chance: with its edges shuffled, the graph reaches modularity %.3f.", e.Chance)
	}
	answer.Add("found_by", "", report.Text(finder))
	answer.Add("significant", "", report.Bool(e.Significant))
	answer.Add("chance_modularity", "", report.Number(e.Chance))
}

// verdict puts the k-way expansion into words.
func verdict(c cluster.Clustering) string {
	if c.Worst == 0 {
		return "No edge leaves a cluster."
	}
	return fmt.Sprintf("The worst conductance is %s; the best possible is %s.", report.Words(report.Number(c.Worst)), report.Interval(c.Expansion))
}

// betterSeen explains a high end that is below this partition's worst conductance.
func betterSeen(c cluster.Clustering) string {
	if c.Expansion.High*(1+1e-9) >= c.Worst {
		return ""
	}
	return fmt.Sprintf(" The high end comes from another partition that was tried, whose worst is %s.", report.Words(report.Number(c.Expansion.High)))
}

// sizesHeadline leads with the number of parts and their sizes. The first part is the largest.
func sizesHeadline(items, part string, c cluster.Clustering) string {
	most, sizes := report.Words(report.Int(c.Clusters[0].Size)), report.Words(report.Int(c.Clusters[c.K-1].Size))
	if c.K == 1 {
		return fmt.Sprintf("All %s %s are in one %s.", most, items, part)
	}
	if sizes != most {
		sizes += " to " + most
	}
	return fmt.Sprintf("There are %d %ss of %s %s. %s", c.K, part, sizes, items, verdict(c))
}

func addGap(answer *report.Answer, c cluster.Clustering) {
	value := report.Null("unknown")
	if gap, ok := c.Gap(); ok {
		value = report.Estimate(gap)
	}
	answer.Add("gap", labelIf(byEigenvectors(c), fmt.Sprintf("gap after eigenvalue %d", c.K)), value)
	answer.Add("davis_kahan", "", report.Number(c.Sensitivity()))
	value = report.Null("")
	if s, ok := c.SensitivityEstimate(); ok {
		value = report.Estimate(s)
	}
	answer.Add("davis_kahan_estimate", "", value)
}

func stability(c cluster.Clustering) string {
	switch s := c.Sensitivity(); {
	case len(c.Eigenvalues) <= c.K:
		return "With no gap known, Davis–Kahan says nothing about how stable the embedding is."
	case math.IsInf(s, 1):
		return "The gap may be 0, so Davis–Kahan cannot vouch that the embedding is stable."
	default:
		return fmt.Sprintf("By Davis–Kahan, a change of norm %s in the Laplacian turns the embedding by at most sin θ = %v.",
			report.Words(report.Number(roundDown(smallTurn/s))), smallTurn)
	}
}

// roundDown keeps two significant digits, so that a printed allowance is not above the true one.
func roundDown(x float64) float64 {
	unit := math.Pow(10, math.Floor(math.Log10(x))-1)
	return math.Floor(x/unit) * unit
}

func clusterTable(c cluster.Clustering, names []string) report.Table {
	t := report.Table{Show: shownClusters}
	for _, name := range []string{"cluster", "size", "volume", "cut", "conductance"} {
		t.Columns = append(t.Columns, report.Column{Key: name, Label: name})
	}
	for label, part := range c.Clusters {
		name := report.Int(label)
		if names != nil {
			name = report.Text(names[label])
		}
		t.AddRow(name, report.Int(part.Size), report.Number(part.Volume), report.Number(part.CutWeight), report.Number(part.Conductance))
	}
	return t
}

func addChoice(answer *report.Answer, c cluster.Clustering) {
	switch {
	case !byEigenvectors(c):
	case c.Choice.Clear():
		answer.Say("There is a clear gap after k = %d; every k up to %d was considered.", c.Choice.Candidates[0].K, c.Choice.MaxK)
	default:
		answer.Say("No gap is clear, so give -k if you know it.")
	}
	if c.Choice.Regularized {
		answer.Say("These eigenvalues are regularised: the ordinary eigenvectors sit on small sets.")
	}
	t := report.Table{Columns: []report.Column{
		{Key: "k", Label: "k"}, {Key: "lambda_k", Label: "eigenvalue k"}, {Key: "lambda_next", Label: "the next"},
		{Key: "score", Label: "gap over usual gap"}, {Key: "clear", Label: "clear"},
	}}
	for _, candidate := range c.Choice.Candidates[:min(len(c.Choice.Candidates), shownCandidates)] {
		score := report.Number(candidate.Score)
		if math.IsInf(candidate.Score, 1) {
			score = report.Null("components")
		}
		above := report.Number(candidate.Above)
		if math.IsNaN(candidate.Above) {
			above = report.Null("above 0")
		}
		t.AddRow(report.Int(candidate.K), report.Number(candidate.Below), above, score, report.Bool(candidate.Clear))
	}
	answer.Add("clear_gap", "", report.Bool(c.Choice.Clear()))
	answer.Add("candidates_regularized", "", report.Bool(c.Choice.Regularized))
	if !byEigenvectors(c) {
		t = unlabelled(t)
	}
	answer.AddTable("candidates", t)
}
