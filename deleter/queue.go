package deleter

import "container/heap"

// taskQueue is a priority queue of tasks.
type taskQueue struct {
	tasks  []*task
	before func(a, b *task) bool
}

func (q *taskQueue) push(t *task) { heap.Push(q, t) }
func (q *taskQueue) pop() *task   { return heap.Pop(q).(*task) }
func (q *taskQueue) peek() *task  { return q.tasks[0] }

// extract removes and returns the tasks that match.
func (q *taskQueue) extract(matches func(*task) bool) []*task {
	var taken, kept []*task
	for _, t := range q.tasks {
		if matches(t) {
			taken = append(taken, t)
		} else {
			kept = append(kept, t)
		}
	}
	q.tasks = kept
	heap.Init(q)
	return taken
}

func (q *taskQueue) Len() int           { return len(q.tasks) }
func (q *taskQueue) Less(i, j int) bool { return q.before(q.tasks[i], q.tasks[j]) }
func (q *taskQueue) Swap(i, j int)      { q.tasks[i], q.tasks[j] = q.tasks[j], q.tasks[i] }
func (q *taskQueue) Push(t any)         { q.tasks = append(q.tasks, t.(*task)) }

func (q *taskQueue) Pop() any {
	last := q.tasks[len(q.tasks)-1]
	q.tasks = q.tasks[:len(q.tasks)-1]
	return last
}
