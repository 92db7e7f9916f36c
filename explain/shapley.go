package explain

import (
	"fmt"
	"math/bits"
	"math/rand/v2"
)

const (
	// exactPlayers can form as many teams as a row's explanation may cost in predictions.
	exactPlayers = 10
	leastOrders  = 2
	// mostPlayers bounds the time for one row, which grows with their square.
	mostPlayers = 10_000
)

// A game returns the worth of each of some teams.
type game func(teams int, has func(team, player int) bool) ([]float64, error)

// shapley returns what each player adds to the worth of those before it, averaged over the orders of the players.
func shapley(players int, worth game) ([]float64, error) {
	switch {
	case players <= exactPlayers:
		return exactShapley(players, worth)
	case players > mostPlayers:
		return nil, fmt.Errorf("the row has %d values to explain, and the limit is %d", players, mostPlayers)
	}
	return sampledShapley(players, worth)
}

func exactShapley(players int, worth game) ([]float64, error) {
	worths, err := worth(1<<players, func(team, player int) bool { return team>>player&1 == 1 })
	if err != nil {
		return nil, err
	}
	// chances[k] is the chance that exactly one given team of k others comes before a player.
	chances, effects := make([]float64, players), make([]float64, players)
	for k := range chances {
		if chances[k] = 1 / float64(players); k > 0 {
			chances[k] = chances[k-1] * float64(k) / float64(players-k)
		}
	}
	for team := range worths {
		for player := range effects {
			if team>>player&1 == 0 {
				effects[player] += chances[bits.OnesCount(uint(team))] * (worths[team|1<<player] - worths[team])
			}
		}
	}
	return effects, nil
}

// sampledShapley takes each random order also in reverse, which is exact if no more than two players ever interact.
func sampledShapley(players int, worth game) ([]float64, error) {
	orders := max(1<<exactPlayers/(2*players), leastOrders)
	random, effects := rand.New(rand.NewPCG(0, 0)), make([]float64, players)
	for range orders {
		turns := random.Perm(players)
		// The teams grow from none to all, and then shrink to none as the players leave in the same order.
		worths, err := worth(2*players+1, func(team, player int) bool { return turns[player] < team && team <= turns[player]+players })
		if err != nil {
			return nil, err
		}
		for player, turn := range turns {
			joining, leaving := worths[turn+1]-worths[turn], worths[players+turn]-worths[players+turn+1]
			effects[player] += (joining + leaving) / float64(2*orders)
		}
	}
	return effects, nil
}
