// Package plan says, before any data is read, what an accuracy costs, or what accuracy a budget buys.
//
// Each function takes a [Goal] with either an error or a size, and returns a [Plan] with both, and with
// the name of the bound that links them. The sizes are the ones that circa's methods really use. They
// hold for any data, so none but [Project] and [Power] depends on how much of it there is.
package plan
