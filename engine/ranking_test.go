package engine_test

import (
	"math"
	"testing"

	"github.com/pounce-gp/pounce/engine"
)

func TestWhoIsSelected(t *testing.T) {
	nan, inf := math.NaN(), math.Inf(1)
	type scores = [4]float64
	minimise, tieBreak := engine.Measures{Minimise: true}, engine.Measures{ExtraBreaksTies: true}
	for name, c := range map[string]struct {
		measures       engine.Measures
		tournament     int
		fitness, extra scores // of a, b, c and d
		shares         scores // among the copies that make the next generation
		best           string
	}{
		"tournament of two":       {tournament: 2, fitness: scores{1, 2, 3, 4}, shares: scores{1. / 16, 3. / 16, 5. / 16, 7. / 16}, best: "d"},
		"minimising":              {minimise, 2, scores{1, 2, 3, 4}, scores{}, scores{7. / 16, 5. / 16, 3. / 16, 1. / 16}, "a"},
		"not finite is last":      {tournament: 60, fitness: scores{nan, inf, -1e300, -inf}, shares: scores{2: 1}, best: "c"},
		"also when minimising":    {minimise, 60, scores{nan, -inf, inf, 1e300}, scores{}, scores{3: 1}, "d"},
		"nothing is finite":       {tournament: 7, fitness: scores{nan, nan, nan, nan}, shares: scores{.25, .25, .25, .25}, best: "a"},
		"ties are broken":         {tieBreak, 60, scores{5, 5, 5, 4}, scores{nan, 1, 2, 9}, scores{2: 1}, "c"},
		"only if asked":           {engine.Measures{}, 60, scores{5, 5, 4, 4}, scores{1, 2, 3, 4}, scores{.5, .5}, "a"},
		"in proportion":           {fitness: scores{1, nan, 3, 4}, shares: scores{1. / 8, 0, 3. / 8, 4. / 8}, best: "d"},
		"in proportion, negative": {fitness: scores{-2, -1, 1, -inf}, shares: scores{0, .25, .75}, best: "c"},
		"in proportion, all 0":    {shares: scores{.25, .25, .25, .25}, best: "a"},
		"as Koza adjusts":         {minimise, 0, scores{inf, 0, 1, 1}, scores{}, scores{0, .5, .25, .25}, "b"},
	} {
		t.Run(name, func(t *testing.T) {
			seeds := []string{"a", "b", "c", "d"}
			e, p := recorded(func(text string, _ int) engine.Score {
				return engine.Score{Fitness: c.fitness[text[0]-'a'], Extra: c.extra[text[0]-'a']}
			}, seeds...)
			s := &e.Settings
			e.Measures, s.Tournament, s.Population, s.Reproduction, s.Mutation = c.measures, c.tournament, 8000, 100, 0
			if result := p.run(t, t.Context(), e); result.Text != c.best {
				t.Errorf("the best is %s, want %s", result.Text, c.best)
			}
			for i, seed := range seeds {
				share := float64(p.texts(1)[seed]) / float64(s.Population)
				if want := c.shares[i]; math.Abs(share-want) > 0.02 || want == 0 && share > 0 {
					t.Errorf("%s gets a share of %.3f, want %.3f", seed, share, want)
				}
			}
		})
	}
}

func TestElitesPassOnUnchanged(t *testing.T) {
	for _, elites := range []int{1, 7, 150, 200} {
		e, p := recorded(countsA)
		s := &e.Settings
		s.Elites, s.Generations, s.Tournament, s.Mutation, s.Reproduction = elites, 5, 1, 100, 0
		p.run(t, t.Context(), e)
		for g := range s.Generations - 1 {
			// Those that tie for the last place may or may not get one.
			before, after := p.texts(g), p.texts(g+1)
			for text, copies := range before {
				atLeastAsFit := 0
				for other, count := range before {
					if countsA(other, 0).Fitness >= countsA(text, 0).Fitness {
						atLeastAsFit += count
					}
				}
				if atLeastAsFit <= elites && after[text] < copies {
					t.Errorf("with %d elites, generation %d loses %s", elites, g+1, text)
				}
			}
		}
	}
}

func TestAverageLeavesOutWhatIsNotFinite(t *testing.T) {
	fitness := map[string]float64{"a": 1, "b": math.NaN(), "(f c d)": 4, "d": math.Inf(1)}
	e, p := recorded(func(text string, _ int) engine.Score { return engine.Score{Fitness: fitness[text]} }, "a", "b", "(f c d)", "d")
	e.Settings.Generations = 1
	if r := p.run(t, t.Context(), e); r.Average != 2.5 || r.MeanSize != 1.5 || r.Individuals != 200 || r.Nodes != 300 || r.Best.Fitness != 4 || r.Size != 3 {
		t.Errorf("got %+v", r)
	}
}
