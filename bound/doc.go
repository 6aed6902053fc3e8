// Package bound says how wrong a number can be.
//
// Every approximate answer in circa is an [Estimate]: a value, an interval for the truth, and the
// [Basis] that the interval rests on. Confidence is per estimate: of many estimates at 99%, about
// one in a hundred may miss. [Derive] carries intervals through a calculation.
//
// The concentration bounds behind the randomised methods are here too. [Markov], [Chebyshev],
// [LargeNumbers] and [Chernoff] each bound a tail probability under the assumptions in their
// comments, and [MedianCopies] sizes the median that turns a weak guarantee into a strong one.
package bound
