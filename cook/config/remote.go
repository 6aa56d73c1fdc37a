package config

import (
	"strings"

	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// A RemoteAccess says how to authenticate with a remote cache. Every field is optional.
type RemoteAccess struct {
	// Server limits the rest to some servers. It is a host, or "*." and a domain, or a URL whose scheme, host and port
	// must all match.
	Server string
	// Headers go with every request. Each is written as NAME=VALUE.
	Headers []string
	// CredentialHelper is a program that speaks Bazel's credential helper protocol. It runs in the project's folder,
	// for which "%workspace%" stands.
	CredentialHelper string
	// Authority is a PEM file of the certificates to trust, in place of the system's.
	Authority string
	// ClientCertificate and ClientKey are PEM files. The first may hold both.
	ClientCertificate, ClientKey string
}

// readRemoteAccess returns the project's own access, which is only for the project's own server, if it names one.
func readRemoteAccess(c *pack.Checker, root jsondoc.Value) []RemoteAccess {
	access := RemoteAccess{Server: root.Get("remoteCache").Text()}
	given := false
	for name, value := range root.Members() {
		switch name {
		case "remoteHeaders":
			access.Headers = readHeaders(c, value)
		case "credentialHelper":
			access.CredentialHelper = c.Text(value)
		case "tlsCertificate":
			access.Authority = c.Text(value)
		case "tlsClientCertificate":
			access.ClientCertificate = c.Text(value)
		case "tlsClientKey":
			access.ClientKey = c.Text(value)
		default:
			continue
		}
		given = true
	}
	if !given {
		return nil
	}
	return []RemoteAccess{access}
}

// readHeaders words its own fault, since the usual one would quote a value that may be a secret.
func readHeaders(c *pack.Checker, object jsondoc.Value) (headers []string) {
	valid := object.Type() == jsondoc.Object
	for name, value := range object.Members() {
		valid = valid && value.Type() == jsondoc.String
		headers = append(headers, name+"="+value.Text())
	}
	if !valid {
		fault := pack.Fault(c.Code, "remoteHeaders", "an object of strings", "something else", c.Hint)
		c.Add(fault.Saying(`remoteHeaders must have the form {"NAME": "VALUE"}`), object.Position())
	}
	return headers
}

// resolve makes the names of files absolute. A helper with no folder in its name is left to be found on the PATH.
func (a *RemoteAccess) resolve(project string) {
	if strings.ContainsAny(a.CredentialHelper, `/\`) && !strings.HasPrefix(a.CredentialHelper, "%workspace%") {
		a.CredentialHelper = absolute(project, a.CredentialHelper)
	}
	a.Authority = absolute(project, a.Authority)
	a.ClientCertificate = absolute(project, a.ClientCertificate)
	a.ClientKey = absolute(project, a.ClientKey)
}
