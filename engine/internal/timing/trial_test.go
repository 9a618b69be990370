package timing

import (
	"testing"
	"time"
)

func TestTrialFollowsTheFasterWay(t *testing.T) {
	const batches, nodes = 20_000, 1000
	for _, c := range []struct {
		name          string
		with, without time.Duration // for a node
		least, most   float64       // share of the batches with the cache
	}{
		{"it pays", 300, 900, 0.98, 1},
		{"it costs", 900, 300, 0.01, 0.04},
		{"it costs a little", 330, 300, 0.01, 0.12},
		{"nodes are cheap", 10, 20, 0, 0},
	} {
		trial, cached := NewTrial(), 0
		for range batches {
			perNode := c.without
			if trial.UseCache() {
				perNode, cached = c.with, cached+1
			}
			trial.Record(perNode*nodes, nodes)
		}
		if share := float64(cached) / batches; share < c.least || share > c.most {
			t.Errorf("%s: %.3f of the batches used the cache", c.name, share)
		}
	}
}
