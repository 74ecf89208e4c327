package inventory

import (
	"context"
	"time"
)

type (
	admissionKey struct{}
	noticeKey    struct{}
)

// WithAdmission limits when a write under ctx may be sent: only while admission is not done.
// A write can queue behind a rate limit, and must not leave once its guards are stale or
// the run is paused. After it has left, only ctx ends it.
func WithAdmission(ctx, admission context.Context) context.Context {
	return context.WithValue(ctx, admissionKey{}, admission)
}

// Admission returns the context that WithAdmission set, or ctx itself.
func Admission(ctx context.Context) context.Context {
	if admission, ok := ctx.Value(admissionKey{}).(context.Context); ok {
		return admission
	}
	return ctx
}

// WithThrottleNotice has notice called, from any goroutine, when a request under ctx has to sit out throttling.
func WithThrottleNotice(ctx context.Context, notice func(until time.Time)) context.Context {
	return context.WithValue(ctx, noticeKey{}, notice)
}

// NoticeThrottle calls the function that WithThrottleNotice set, if any.
func NoticeThrottle(ctx context.Context, until time.Time) {
	if notice, ok := ctx.Value(noticeKey{}).(func(time.Time)); ok {
		notice(until)
	}
}
