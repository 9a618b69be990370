package engine

// survive makes the best of each deme's children and parents the current population, in order of
// merit. The next population has the children and then, after the first generation, the parents.
func (v *evolution) survive() {
	n, demes := v.Settings.Population, v.selector.demes
	chosen := v.current.places // each is read just before it is overwritten
	v.gang.Do(len(demes), func(worker, i int) {
		d, s := demes[i].span, &v.workers[worker].pareto
		s.Begin(v.next.sizes, v.next.firsts)
		for offset := 0; offset <= n*min(v.generations, 1); offset += n {
			for slot := offset + d.from; slot < offset+d.to; slot++ {
				s.Add(slot)
			}
		}
		for place, item := range s.Order()[:d.len()] {
			chosen[d.from+place] = uint64(item.Slot)
		}
	})
	v.current.Empty()
	v.gang.Do(broods(n), func(worker, brood int) {
		slots := span{0, n}.piece(brood, broodSize)
		for slot := slots.from; slot < slots.to; slot++ {
			v.current.adopt(v.workers[worker], slot, v.next, int(chosen[slot]))
		}
	})
}
