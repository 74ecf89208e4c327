package deleter

import "sync"

// mailbox is a queue without a bound, so that a slow reader never slows the writer.
type mailbox[T any] struct {
	mu       sync.Mutex
	messages []T
	// filled has a token whenever messages may be non-empty.
	filled chan struct{}
}

func newMailbox[T any]() *mailbox[T] { return &mailbox[T]{filled: make(chan struct{}, 1)} }

func (m *mailbox[T]) put(messages ...T) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.messages = append(m.messages, messages...)
	select {
	case m.filled <- struct{}{}:
	default:
	}
}

func (m *mailbox[T]) drain() []T {
	m.mu.Lock()
	defer m.mu.Unlock()
	messages := m.messages
	m.messages = nil
	return messages
}
