package bundle

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/hiddeco/sshsig"
	"golang.org/x/crypto/ssh"
)

// namespace keeps a signature that a key made for anything else, such as a commit, from passing for a bundle's.
const namespace = "celgate-bundle"

const signHint = "sign the bundle with: ssh-keygen -Y sign -f KEY -n " + namespace + " FILE"

// A Signer is who has signed a bundle.
type Signer struct {
	Principal string `json:"principal"`
	Key       string `json:"key"` // its fingerprint
}

func (s Signer) String() string { return s.Principal + " (" + s.Key + ")" }

// verify returns who signed exactly these bytes, if the file allows that signer at the time now.
func (s *Signers) verify(bundle signed, now time.Time) (Signer, error) {
	signature, err := sshsig.Unarmor([]byte(plainText(bundle.signature)))
	if err != nil {
		return Signer{}, fmt.Errorf("the signature is not an SSH signature: %w\n\thint: %s", err, signHint)
	}
	if signature.Namespace != namespace {
		return Signer{}, fmt.Errorf("the signature is for the namespace %q, and not %q\n\thint: %s", signature.Namespace, namespace, signHint)
	}
	signer, err := s.find(signature.PublicKey, now)
	if err != nil {
		return Signer{}, err
	}
	if err := sshsig.Verify(bytes.NewReader(bundle.archive), signature, signature.PublicKey, signature.HashAlgorithm, namespace); err != nil {
		return Signer{}, fmt.Errorf("the signature does not match the bundle, which is changed, cut short or not the one that was signed: %w", err)
	}
	return signer, nil
}

// find accepts a key if any line does.
func (s *Signers) find(key ssh.PublicKey, now time.Time) (Signer, error) {
	listed, fingerprint := key, ssh.FingerprintSHA256(key)
	certificate, certified := key.(*ssh.Certificate)
	if certified {
		listed, fingerprint = certificate.SignatureKey, ssh.FingerprintSHA256(certificate.Key)
	}
	refusal := fmt.Errorf("the bundle is signed by the key %s, which %s does not allow", fingerprint, s.file)
	for _, line := range s.lines {
		if line.authority != certified || !bytes.Equal(line.key.Marshal(), listed.Marshal()) {
			continue
		}
		principal, err := line.principal(certificate, now)
		if err == nil {
			return Signer{principal, fingerprint}, nil
		}
		refusal = fmt.Errorf("%s:%d: the key %s may not sign the bundle: %w", s.file, line.number, fingerprint, err)
	}
	return Signer{}, refusal
}

// principal returns as whom the line lets its key sign, or a certificate that its key has issued.
func (a allowed) principal(certificate *ssh.Certificate, now time.Time) (string, error) {
	switch {
	case !a.namespaces.match(namespace):
		return "", fmt.Errorf("its namespaces do not include %s", namespace)
	case now.Before(a.validAfter):
		return "", fmt.Errorf("it is not valid before %s", a.validAfter.Format(time.RFC3339))
	case !a.validBefore.IsZero() && now.Unix() > a.validBefore.Unix():
		return "", fmt.Errorf("it expired at %s", a.validBefore.Format(time.RFC3339))
	case certificate != nil && certificate.CertType != ssh.UserCert:
		return "", errors.New("its certificate is a host's")
	}
	names := slices.DeleteFunc(strings.Split(string(a.principals), ","), func(name string) bool { return name == "" || name[0] == '!' })
	if certificate != nil {
		names = certificate.ValidPrincipals
	}
	i := slices.IndexFunc(names, a.principals.match)
	if i < 0 {
		return "", fmt.Errorf("it has no principal that matches %q", a.principals)
	}
	if certificate != nil {
		checker := ssh.CertChecker{Clock: func() time.Time { return now }}
		return names[i], checker.CheckCert(names[i], certificate)
	}
	return names[i], nil
}

// patterns is OpenSSH's list with commas, in which * and ? are wildcards, and a match after ! rules a name out.
type patterns string

func (p patterns) match(name string) (matched bool) {
	for pattern := range strings.SplitSeq(string(p), ",") {
		pattern, negated := strings.CutPrefix(pattern, "!")
		expression := strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(pattern))
		if ok, _ := regexp.MatchString("(?s)^"+expression+"$", name); ok { // quoted text always compiles
			if negated {
				return false
			}
			matched = true
		}
	}
	return matched
}
