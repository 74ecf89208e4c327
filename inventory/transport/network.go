package transport

import (
	"crypto/tls"
	"crypto/x509"
	"net/http"
	"os"
)

// Network returns the transport for real use: it honours proxy variables and keeps a connection alive for every worker.
func Network() http.RoundTripper {
	network := http.DefaultTransport.(*http.Transport).Clone()
	network.MaxIdleConns, network.MaxIdleConnsPerHost = 256, 128
	// Go reads this variable by itself, except on macOS and Windows.
	if authority, err := os.ReadFile(os.Getenv("SSL_CERT_FILE")); err == nil {
		if roots, err := x509.SystemCertPool(); err == nil && roots.AppendCertsFromPEM(authority) {
			network.TLSClientConfig = &tls.Config{RootCAs: roots}
		}
	}
	return network
}
