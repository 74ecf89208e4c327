package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// once marks a flag that picks what goes and has room for one value, so that a second would silently drop the first.
func once(f *parsedFlag) *parsedFlag {
	f.single = true
	return f
}

// excludes is the annotation of a flag that lists the flags that it cannot be used with.
const excludes = "excludes"

// exclude is used in place of cobra's flag groups, whose errors are hard to read.
func exclude(c *cobra.Command, flag string, others ...string) {
	_ = c.Flags().SetAnnotation(flag, excludes, append(c.Flag(flag).Annotations[excludes], others...))
}

// checkFlags refuses repeats and conflicts. It is apart from Set, since completion parses the flags twice.
func checkFlags(c *cobra.Command) (err error) {
	c.Flags().Visit(func(flag *pflag.Flag) {
		if f, ok := flag.Value.(*parsedFlag); ok && f.single && f.given > 1 {
			err = fmt.Errorf("--%s is given %d times, and takes one value", flag.Name, f.given)
		}
		for _, other := range flag.Annotations[excludes] {
			if c.Flags().Changed(other) {
				err = fmt.Errorf("--%s cannot be used with --%s", flag.Name, other)
			}
		}
	})
	return err
}

// explained gives a check of the arguments a message of unmoor's own.
func explained(check cobra.PositionalArgs, message string) cobra.PositionalArgs {
	return func(c *cobra.Command, args []string) error {
		if check(c, args) != nil {
			return errors.New(message)
		}
		return nil
	}
}
