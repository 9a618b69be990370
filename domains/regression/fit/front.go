package fit

import (
	"math"
	"slices"

	"github.com/pounce-gp/pounce/domains/regression/formula"
)

// shownFormulas is the most that a front holds, besides the chosen one.
const shownFormulas = 12

// thin returns the finalists that best show the trade of size for error,
// without the chosen one. It drops those that gain least on the one before.
func thin(finalists []finalist, chosen int) []finalist {
	var kept []finalist
	best := math.Inf(1)
	for place, f := range finalists {
		if place != chosen && f.searched < best && best > exactError {
			kept, best = append(kept, f), f.searched
		}
	}
	for len(kept) > shownFormulas {
		dullest := 1
		for i := 2; i < len(kept)-1; i++ {
			if kept[i].searched/kept[i-1].searched > kept[dullest].searched/kept[dullest-1].searched {
				dullest = i
			}
		}
		kept = slices.Delete(kept, dullest, dullest+1)
	}
	return kept
}

// front scores formulas, and keeps one of a size: the chosen one, and those that beat all smaller ones.
func front(formulas []*formula.Expr, chosen *formula.Expr, rows Data) ([]Candidate, *formula.Expr) {
	slices.SortStableFunc(formulas, func(a, b *formula.Expr) int { return a.Size() - b.Size() })
	var members []Candidate
	least := math.Inf(1)
	for _, e := range formulas {
		c := Candidate{formula.Formula{Expr: e, Names: rows.Names}, Score(e, rows)}
		if c.RMSE < least {
			least = c.RMSE
		} else if e != chosen {
			continue
		}
		// The chosen one's rivals stay for now, since one may be the law.
		if last := len(members) - 1; last >= 0 && members[last].Formula.Expr != chosen && members[last].Formula.Expr.Size() == e.Size() {
			members = members[:last]
		}
		members = append(members, c)
	}
	members, chosen = settleOnLaw(members, chosen, spreadOf(rows.Target).deviation)
	return slices.DeleteFunc(members, func(c Candidate) bool {
		return c.Formula.Expr != chosen && c.Formula.Expr.Size() == chosen.Size()
	}), chosen
}

// settleOnLaw chooses again if the data have no noise, since only float64 can
// tell a law from a close imitation. It takes the smallest formula that is
// about as exact as any, and ends the front there.
func settleOnLaw(members []Candidate, chosen *formula.Expr, deviation float64) ([]Candidate, *formula.Expr) {
	least, noiseless := math.Inf(1), false
	for _, c := range members {
		least = min(least, c.RMSE)
		noiseless = noiseless || c.Formula.Expr == chosen && square(c.RMSE/deviation) < noiselessError
	}
	for i, c := range members {
		if noiseless && square(c.RMSE/deviation) <= asGoodAs(square(3*least/deviation)) {
			return members[:i+1], c.Formula.Expr
		}
	}
	return members, chosen
}
