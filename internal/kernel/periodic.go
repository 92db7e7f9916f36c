package kernel

// The layout of a periodic embedding.
const (
	EmbeddingWidth = 3
	WaveSize       = 2 + EmbeddingWidth
)
