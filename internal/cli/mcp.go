package cli

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/celgate/celgate/internal/external/httpheader"
	"github.com/celgate/celgate/internal/gate"
	"github.com/celgate/celgate/internal/mcpproxy"
	"github.com/celgate/celgate/internal/mcpproxy/upstream"
	"github.com/celgate/celgate/internal/server/access"
)

// mcpServerFlags say which server is meant.
type mcpServerFlags struct {
	name, url, lock string
	headers         []string
}

func (f *mcpServerFlags) register(cmd *cobra.Command, lockUsage string) {
	cmd.Flags().StringVar(&f.name, "name", "", "the server's `name`, as in mcp__NAME__TOOL (required)")
	cmd.Flags().StringVar(&f.url, "url", "", "reach the server at this `URL`, by streamable HTTP, instead of starting a command")
	cmd.Flags().StringArrayVar(&f.headers, "header", nil, "send this `'Name: value'` to --url; ${VAR} is taken from the environment; repeatable")
	cmd.Flags().StringVar(&f.lock, "lock", "", lockUsage)
	cmd.Flags().SetInterspersed(false) // what follows the command's name is the command's
}

func (f *mcpServerFlags) dialer(cmd *cobra.Command, command []string) (upstream.Dialer, error) {
	switch {
	case f.name == "":
		return nil, usageError{errors.New("--name is required")}
	case (f.url == "") == (len(command) == 0):
		return nil, usageError{errors.New("name the server once: with --url, or as a command after --")}
	case f.url == "" && f.headers != nil:
		return nil, usageError{errors.New("--header needs --url")}
	case f.url == "":
		return upstream.Process(command, cmd.ErrOrStderr()), nil
	}
	header := http.Header{}
	for _, line := range f.headers {
		if err := httpheader.SetLine(header, line); err != nil {
			return nil, usageError{fmt.Errorf("--header: %w", err)}
		}
	}
	dial, err := upstream.Remote(f.url, header)
	if err != nil {
		return nil, usageError{fmt.Errorf("--url: %w", err)}
	}
	return dial, nil
}

type mcpFlags struct {
	runningFlags
	server          mcpServerFlags
	listen, project string
}

func mcpCommand() *cobra.Command {
	var flags mcpFlags
	cmd := &cobra.Command{
		Use:   "mcp --name NAME (--url URL | -- COMMAND [ARG...])",
		Short: "Guard an MCP server, for any client",
		Long: `Stand between an MCP client and one server, and apply the policy to every tool
that is listed, every call and every output.

The client speaks on standard input and output, or with --listen by streamable
HTTP. Any address but loopback or a Unix socket needs a token, from --token-file
or CELGATE_TOKEN. The policy is reloaded when it changes and on SIGHUP.`,
		Example: `  celgate mcp --name files -- npx -y @modelcontextprotocol/server-filesystem .
  celgate mcp --name wiki --listen 127.0.0.1:7500 --url https://wiki.corp.example/mcp`,
		Args: cobra.ArbitraryArgs,
		RunE: flags.run,
	}
	flags.register(cmd, inStateDir)
	flags.server.register(cmd, "hide the tools that differ from this lock `file`: see 'celgate mcp pin'")
	cmd.Flags().StringVar(&flags.listen, "listen", "", "serve clients on this `address`, HOST:PORT or unix:PATH, instead of standard input")
	cmd.Flags().StringVar(&flags.project, "project", "", "the project's root `directory` (default: the working directory)")
	cmd.AddCommand(mcpPinCommand())
	return cmd
}

func (f *mcpFlags) run(cmd *cobra.Command, command []string) error {
	dial, err := f.server.dialer(cmd, command)
	if err != nil {
		return err
	}
	if f.tokenFile != "" && f.listen == "" {
		return usageError{errors.New("--token-file needs --listen")}
	}
	project, err := filepath.Abs(f.project)
	if err != nil {
		return err
	}
	store, err := f.store.orUsers()
	if err != nil {
		return err
	}
	service, err := f.startService(cmd)
	if err != nil {
		return err
	}
	defer service.close()
	// Otherwise a client that goes away would end this process before it has ended the server's.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	proxy := &mcpproxy.Proxy{Name: mcpproxy.Name(f.server.name), Lock: f.server.lock, Dir: workingDir(), Dial: dial, IsRemote: f.server.url != "", Log: service.log}
	serve := func(ctx context.Context) error { return proxy.ServeStdio(ctx, cmd.InOrStdin(), cmd.OutOrStdout()) }
	if f.listen != "" {
		listener, err := access.Listen(f.listen, service.token != "")
		if err != nil {
			return err
		}
		service.log.Info("listening", "address", listener.Addr().String())
		serve = func(ctx context.Context) error { return proxy.ServeHTTP(ctx, listener, service.token) }
	}
	proxy.Gate = gate.StartForUser(f.runningConfig(service, store, project), project)
	stopWatching := proxy.Gate.Watch(service.reload, service.log)
	err = serve(service.ctx)
	stopWatching()
	return errors.Join(err, proxy.Gate.Close())
}
