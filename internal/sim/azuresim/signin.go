package azuresim

import (
	"fmt"
	"net/http"
	"strings"
	"time"
)

// IssueToken returns a bearer token that ARM accepts, for a credential that skips sign-in.
func (c *Cloud) IssueToken() (token string, expires time.Time) {
	c.lock()
	defer c.mu.Unlock()
	c.counters.Tokens++
	token, expires = fmt.Sprintf("simulated-access-token-%d", c.counters.Tokens), c.now.Add(c.options.TokenLifetime)
	c.tokens[token] = expires
	return token, expires
}

// ExpireTokens ends every token issued so far, before the time that its holder was told.
func (c *Cloud) ExpireTokens() {
	c.lock()
	defer c.mu.Unlock()
	for token := range c.tokens {
		c.tokens[token] = c.now
	}
}

// signIn answers a request to the identity platform, and returns nil for any other.
func (c *Cloud) signIn(req *http.Request) *reply {
	tenant, endpoint, _ := strings.Cut(strings.TrimPrefix(req.URL.Path, "/"), "/")
	discovers := endpoint == "v2.0/.well-known/openid-configuration"
	switch authority := "https://" + req.Host + "/" + tenant; {
	case !discovers && endpoint != "oauth2/v2.0/token":
		return nil
	case !strings.EqualFold(tenant, TenantID):
		return signInFailure(http.StatusBadRequest, "invalid_tenant", 90002,
			fmt.Sprintf("Tenant '%s' not found. Check to make sure you have the correct tenant ID and are signing into the correct cloud.", tenant))
	case discovers:
		return respond(http.StatusOK, object{
			"issuer":                 authority + "/v2.0",
			"authorization_endpoint": authority + "/oauth2/v2.0/authorize",
			"token_endpoint":         authority + "/oauth2/v2.0/token",
		})
	case req.PostFormValue("client_id") != ClientID:
		return signInFailure(http.StatusBadRequest, "unauthorized_client", 700016,
			fmt.Sprintf("Application with identifier '%s' was not found in the directory '%s'.", req.PostFormValue("client_id"), tenant))
	case req.PostFormValue("client_secret") != ClientSecret:
		return signInFailure(http.StatusUnauthorized, "invalid_client", 7000215,
			"Invalid client secret provided. Ensure the secret being sent in the request is the client secret value, not the client secret ID, for a secret added to app '"+ClientID+"'.")
	}
	token, _ := c.IssueToken()
	lifetime := wholeSeconds(c.options.TokenLifetime)
	return respond(http.StatusOK, object{"token_type": "Bearer", "access_token": token, "expires_in": lifetime, "ext_expires_in": lifetime})
}

func signInFailure(status int, name string, code int, message string) *reply {
	trace, at := guidOf(uint64(code)), time.Now().UTC().Format("2006-01-02 15:04:05Z")
	return respond(status, object{
		"error":             name,
		"error_description": fmt.Sprintf("AADSTS%d: %s Trace ID: %s Correlation ID: %s Timestamp: %s", code, message, trace, trace, at),
		"error_codes":       array{code},
		"timestamp":         at,
		"trace_id":          trace,
		"correlation_id":    trace,
	})
}

func (c *Cloud) authenticate(req *request) *reply {
	const layout = "1/2/2006 3:04:05 PM"
	token, sent := strings.CutPrefix(req.header.Get("Authorization"), "Bearer ")
	var refusal *reply
	switch expires, known := c.tokens[token]; {
	case !sent:
		refusal = failure(http.StatusUnauthorized, "AuthenticationFailed", "Authentication failed. The 'Authorization' header is missing.")
	case !known:
		refusal = failure(http.StatusUnauthorized, "InvalidAuthenticationToken", "The access token is invalid.")
	case !c.now.Before(expires):
		refusal = failure(http.StatusUnauthorized, "ExpiredAuthenticationToken",
			"The access token expiry UTC time '%s' is earlier than current UTC time '%s'.", expires.UTC().Format(layout), c.now.UTC().Format(layout))
	default:
		return nil
	}
	refusal.header.Set("WWW-Authenticate", fmt.Sprintf(`Bearer authorization_uri="https://%s/%s", error="invalid_token"`, req.host, TenantID))
	return refusal
}
