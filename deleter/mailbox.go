package deleter

import "sync"

// mailbox is a queue without a bound, so that a slow reader never slows the writer.
type mailbox[T any] struct {
	mu    sync.Mutex
	items []T
	// filled has a token whenever items may be non-empty.
	filled chan struct{}
}

func newMailbox[T any]() *mailbox[T] { return &mailbox[T]{filled: make(chan struct{}, 1)} }

func (m *mailbox[T]) put(items ...T) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.items = append(m.items, items...)
	select {
	case m.filled <- struct{}{}:
	default:
	}
}

func (m *mailbox[T]) drain() []T {
	m.mu.Lock()
	defer m.mu.Unlock()
	items := m.items
	m.items = nil
	return items
}
