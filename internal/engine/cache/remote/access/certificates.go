package access

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"

	"github.com/packcook/packcook/cook/config"
)

// loadTLS returns nil for a server that is not encrypted.
func loadTLS(server Server, chosen config.RemoteAccess) (*tls.Config, error) {
	if !server.Encrypted() {
		if cmp.Or(chosen.Authority, chosen.ClientCertificate, chosen.ClientKey) != "" {
			return nil, errors.New("a certificate is given for the remote cache, so its scheme must be https or grpcs")
		}
		return nil, nil
	}
	settings := &tls.Config{ClientSessionCache: tls.NewLRUClientSessionCache(1)}
	if chosen.Authority != "" {
		text, err := readText(chosen.Authority)
		if err != nil {
			return nil, err
		}
		settings.RootCAs = x509.NewCertPool()
		if !settings.RootCAs.AppendCertsFromPEM(text) {
			return nil, fmt.Errorf("%s holds no certificate in the PEM format", chosen.Authority)
		}
	}
	if chosen.ClientCertificate == "" && chosen.ClientKey == "" {
		return settings, nil
	}
	pair, err := loadKeyPair(chosen.ClientCertificate, cmp.Or(chosen.ClientKey, chosen.ClientCertificate))
	settings.Certificates = []tls.Certificate{pair}
	return settings, err
}

func loadKeyPair(certificateName, keyName string) (tls.Certificate, error) {
	if certificateName == "" {
		return tls.Certificate{}, errors.New("a client key is given for the remote cache, but no client certificate")
	}
	certificate, err := readText(certificateName)
	if err != nil {
		return tls.Certificate{}, err
	}
	key, err := readText(keyName)
	if err != nil {
		return tls.Certificate{}, err
	}
	pair, err := tls.X509KeyPair(certificate, key)
	if err != nil {
		return pair, fmt.Errorf("%s and %s are not a certificate and its unencrypted key: %w", certificateName, keyName, err)
	}
	return pair, nil
}
