package scaleway

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/scaleway/scaleway-sdk-go/scw"
	"github.com/scaleway/scaleway-sdk-go/validation"

	"unmoor/internal/lists"
	"unmoor/internal/optional"
	"unmoor/inventory"
)

const signInAdvice = "run `scw init`, or set SCW_ACCESS_KEY, SCW_SECRET_KEY and SCW_DEFAULT_PROJECT_ID"

// apiKey is a key together with the endpoint that it is for.
type apiKey struct {
	access, secret, url string
	insecure            bool
}

var yamlLine = regexp.MustCompile(`line \d+`)

// config never passes the parser's message on, since that quotes the file, secret key and all.
func (s *Source) config() (*scw.Config, error) {
	if s.options.Profile != nil {
		return &scw.Config{Profile: *s.options.Profile}, nil
	}
	config, err := scw.LoadConfig()
	if err == nil {
		return config, nil
	}
	if _, missing := errors.AsType[*scw.ConfigFileNotFoundError](err); missing {
		return &scw.Config{}, nil
	}
	problem := "is not valid"
	if unreadable, ok := errors.AsType[*fs.PathError](err); ok {
		problem = "cannot be read: " + unreadable.Err.Error()
	} else if line := yamlLine.FindString(err.Error()); line != "" {
		problem += " near " + line
	}
	return nil, &inventory.Error{
		Message: "the config file " + scw.GetConfigPath() + " " + problem,
		Advice:  "mend it, or write a new one with `scw init`",
	}
}

// profile layers the config file's top level, a named profile and the environment, as Scaleway's own tools do.
func (s *Source) profile(name string) (*scw.Profile, error) {
	config, err := s.config()
	if err != nil {
		return nil, err
	}
	environment := &scw.Profile{}
	if s.options.Profile == nil {
		name, environment = cmp.Or(name, os.Getenv(scw.ScwActiveProfileEnv), optional.Value(config.ActiveProfile)), scw.LoadEnvProfile()
	}
	// A CI job often exports a variable that it has no value for.
	for _, field := range []**string{&environment.AccessKey, &environment.SecretKey, &environment.APIURL, &environment.DefaultProjectID, &environment.DefaultOrganizationID} {
		if optional.Value(*field) == "" {
			*field = nil
		}
	}
	named, known := config.Profiles[name]
	if !known && name != "" && name != scw.DefaultProfileName {
		return nil, inventory.Usage(fmt.Sprintf("there is no profile %q", name), "the nearest are: "+nearest(name, profileNames(config)))
	}
	return scw.MergeProfiles(&config.Profile, cmp.Or(named, &scw.Profile{}), environment), nil
}

func profileNames(config *scw.Config) []string {
	return lists.SortedSet(append(slices.Collect(maps.Keys(config.Profiles)), scw.DefaultProfileName))
}

// keyOf checks a profile in words that repeat none of it: a secret may have been pasted into any field.
func keyOf(profile *scw.Profile) (apiKey, error) {
	key := apiKey{
		access: strings.TrimSpace(optional.Value(profile.AccessKey)), secret: strings.TrimSpace(optional.Value(profile.SecretKey)),
		url: strings.TrimRight(cmp.Or(optional.Value(profile.APIURL), "https://api.scaleway.com"), "/"), insecure: optional.Value(profile.Insecure),
	}
	malformed := func(field, variable, shape string) error {
		return &inventory.Error{Message: "the " + field + " is missing or malformed", Advice: "set " + variable + ", or its line in the config file, to " + shape}
	}
	endpoint, err := url.Parse(key.url)
	switch {
	case key.access == "" && key.secret == "":
		return key, &inventory.Error{Message: "there are no credentials", Advice: signInAdvice, Cause: inventory.ErrNoCredentials}
	case !validation.IsAccessKey(key.access):
		return key, malformed("access key", scw.ScwAccessKeyEnv, "SCW followed by 17 capitals or digits")
	case !validation.IsSecretKey(key.secret):
		return key, malformed("secret key", scw.ScwSecretKeyEnv, "the UUID that came with the access key")
	case err != nil || endpoint.Host == "" || endpoint.Scheme != "https" && endpoint.Scheme != "http":
		return key, malformed("API URL", scw.ScwAPIURLEnv, "an address such as https://api.scaleway.com")
	}
	return key, nil
}

func nearest(name string, choices []string) string {
	return strings.Join(inventory.Nearest(name, choices), ", ")
}
