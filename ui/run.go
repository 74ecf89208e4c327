// Package ui is the terminal interface: it joins the screens in its sub-packages into one program.
package ui

import (
	"context"
	"errors"
	"io"

	"unmoor/deleter"
	"unmoor/inventory"
)

// Options is what the screens work on.
type Options struct {
	Engine *deleter.Engine
	Scope  inventory.Scope
	// Cluster, if set, is opened directly. Engine must have found it.
	Cluster *inventory.Cluster
	Demo    bool
	// OpenDemo, if set, is offered when there are no credentials.
	OpenDemo func() (*deleter.Engine, error)
	Mouse    bool
	Input    io.Reader
	Output   io.Writer
}

// Run shows the screens until the user leaves, and returns the reports of the runs made.
func Run(context.Context, Options) ([]*deleter.Report, error) {
	return nil, errors.ErrUnsupported
}
