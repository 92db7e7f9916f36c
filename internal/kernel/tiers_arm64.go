//go:build !noasm

package kernel

// Every arm64 CPU has NEON. Only the matrix products use it; the rest is the portable tier's.
func assemblyTiers() []*Tier {
	neon := portable
	neon.Name, neon.lanes, neon.panelWidth, neon.panel = "neon", neonColumns, neonColumns, panelNEON
	return []*Tier{&neon}
}

const neonColumns = 16

func panelNEON(p *panel) {
	if p.columns == neonColumns {
		sumNEON(p)
	} else {
		p.sumGo()
	}
	p.finishGo()
}

// sumNEON does the multiply-adds of a panel of exactly neonColumns.
func sumNEON(p *panel)
