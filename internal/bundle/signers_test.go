//go:build unix

package bundle

import (
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestSignersAgreeWithSSHKeygen(t *testing.T) {
	key, authority, dir := newKey(t, "ed25519"), newKey(t, "ed25519"), t.TempDir()
	message := []byte("a bundle")
	certified := func(options ...string) signed {
		key := newKey(t, "ed25519")
		_, err := keygen(t, nil, append(append([]string{"-s", authority, "-I", "ci"}, options...), key+".pub")...)
		must(t, err)
		return sign(t, key+"-cert.pub", namespace, message)
	}
	plain, byCertificate := sign(t, key, namespace, message), certified("-n", "other,ci@corp")
	rsa, ecdsa := newKey(t, "rsa"), newKey(t, "ecdsa")
	keys := strings.NewReplacer("KEY", publicKey(t, key), "CA", publicKey(t, authority), "RSA", publicKey(t, rsa), "EC", publicKey(t, ecdsa))
	for _, tt := range []struct {
		signers string
		signed  signed
		want    bool
	}{
		{"ci@corp KEY", plain, true},
		{"ci@corp RSA", sign(t, rsa, namespace, message), true},
		{"ci@corp EC", sign(t, ecdsa, namespace, message), true},
		{"# a comment\n\n  other CA\tx,*@corp\tKEY", plain, true},
		{`"some one,ci@corp" KEY`, plain, true},
		{"#ci@corp KEY", plain, false},
		{"!ci@corp KEY", plain, false},
		{"KEY", plain, false},
		{"ci@corp CA", plain, false},
		{`ci@corp namespaces="git,celgate-bundle" KEY`, plain, true},
		{`ci@corp NameSpaces="cel?ate-*" KEY`, plain, true},
		{`ci@corp namespaces="git" KEY`, plain, false},
		{`ci@corp namespaces="" KEY`, plain, false},
		{`ci@corp namespaces="celgate" KEY`, plain, false},
		{`ci@corp namespaces="*,!celgate-bundle" KEY`, plain, false},
		{`ci@corp namespaces=celgate-bundle KEY`, plain, false},
		{`ci@corp namespaces="git",namespaces="*" KEY`, plain, false},
		{`ci@corp namespace="git" KEY`, plain, false},
		{`ci@corp namespaces="git" KEYci@corp KEY`, plain, true},
		{`ci@corp valid-after="20200101",valid-before="209901011200Z" KEY`, plain, true},
		{`ci@corp valid-after="20990101" KEY`, plain, false},
		{`ci@corp valid-before="20200101120000Z" KEY`, plain, false},
		{`ci@corp valid-before="00010101Z" KEY`, plain, false},
		{`ci@corp valid-before="2099-01-01" KEY`, plain, false},
		{`ci@corp namespaces="*" valid-before="20200101" KEY`, plain, false},
		{`*@corp cert-authority CA`, byCertificate, true},
		{`*@corp cert-authority,namespaces="git" CA`, byCertificate, false},
		{`*@lab cert-authority CA`, byCertificate, false},
		{`*@corp CA`, byCertificate, false},
		{`*@corp cert-authority KEY`, byCertificate, false},
		{`*@corp cert-authority KEY`, plain, false},
		{`* cert-authority CA`, certified(), false},
		{`*@corp cert-authority CA`, certified("-n", "ci@corp", "-h"), false},
		{`*@corp cert-authority CA`, certified("-n", "ci@corp", "-V", "20200101:20200102"), false},
	} {
		name, signature := filepath.Join(dir, "signers"), filepath.Join(dir, "sig")
		write(t, name, keys.Replace(tt.signers))
		write(t, signature, string(tt.signed.signature))
		_, theirs := keygen(t, message, "-Y", "verify", "-f", name, "-I", "ci@corp", "-n", namespace, "-s", signature)
		signers, ours := ReadSigners(name)
		if ours == nil {
			_, ours = signers.verify(tt.signed, time.Now())
		}
		if (ours == nil) != tt.want || (theirs == nil) != tt.want {
			t.Errorf("%s: want allowed = %t; celgate: %v; ssh-keygen: %v", tt.signers, tt.want, ours, theirs)
		}
	}
}

func TestFilesAsAnEditorSavesThem(t *testing.T) {
	key, name := newKey(t, "ed25519"), filepath.Join(t.TempDir(), "signers")
	s := sign(t, key, namespace, []byte("a bundle"))
	for _, save := range []func(string) string{
		func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
		func(text string) string { return "\xff\xfe" + strings.Join(strings.Split(text, ""), "\x00") + "\x00" },
	} {
		write(t, name, save("# keys\ncorp "+publicKey(t, key)))
		signers, err := ReadSigners(name)
		must(t, err)
		_, err = signers.verify(signed{s.archive, []byte(save(string(s.signature)))}, time.Now())
		must(t, err)
	}
}
