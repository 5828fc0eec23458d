package shell

// builtins change the shell, or print something that can be worked out.
var builtins = []program{
	{names: "cd pushd popd", traits: silent, action: changesDir},
	{names: "export declare typeset local readonly", action: declares},
	{names: "read mapfile readarray getopts", options: "a= d= i= n= N= p= t= u= C=c", traits: silent, action: readsInput},
	{names: "unset", traits: silent, action: unsets},
	{names: "set", options: "o=", traits: ordered, action: setsArgs},
	{names: "shift", traits: silent, action: shiftsArgs},
	{names: "alias", action: definesAlias},
	{names: "true false : test [ sleep exit return wait", traits: silent},
	{names: "echo", action: echoes},
	{names: "printf", options: "v=", traits: ordered, action: formats},
	{names: "pwd", action: printsDir},
	{names: "mktemp", options: "directory,d p= t tmpdir? suffix=", action: printsTemp},
	{names: "which", action: printsProgram},
	{names: "dirname basename realpath readlink", options: "canonicalize,f,e,m", action: printsPath},
	{names: "date", options: "date,d= reference,r= file,f=r", action: printsDate},
}

// runners run other commands.
var runners = []program{
	{names: "sh bash zsh dash ash ksh mksh rbash", options: "c n s interactive,i o= O= rcfile,init-file=r", traits: ordered, action: runsShell},
	{names: "fish csh tcsh", options: "c,command n,no-execute init-command,C=c", traits: ordered, action: runsShell},
	{names: "powershell pwsh cmd", traits: longDash, action: runsUnparsed},
	{names: "source .", traits: ordered, action: runsSource},
	{names: "trap", traits: ordered | silent, action: runsTrap},
	{names: "eval", traits: ordered | inShell | joins, action: wraps},
	{names: "command builtin noglob nocorrect", options: "describe,v,V", traits: ordered | inShell, action: wraps},
	{names: "exec", options: "a=", traits: ordered, action: wraps},
	{names: "sudo", traits: ordered | abbreviates, action: wraps,
		options: "user,u= group,g= host,h= prompt,p= role,r= type,t= other-user,U= close-from,C= chdir,D=C chroot,R= " +
			"command-timeout,T= shell,s,login,i edit,e preserve-env? E dry-run,list,l"},
	{names: "doas pkexec run0", options: "user,u= C= shell,s", traits: ordered, action: wraps},
	{names: "su", options: "command,c,session-command=c s= group,g= G= w=", operands: "--", traits: opensShell, action: wraps},
	{names: "runuser", options: "command,c=c user,u= group,g= s=", traits: ordered, action: wraps},
	{names: "sg", options: "c=c", operands: "-", traits: ordered | joins, action: wraps},
	{names: "env", options: "unset,u= chdir,C=C split-string,S= P= argv0,a= ignore-environment,i", traits: ordered | abbreviates, action: wraps},
	{names: "nohup setsid busybox toybox unbuffer chronic fakeroot eatmydata torsocks cross-env", traits: ordered, action: wraps},
	{names: "timeout gtimeout", options: "signal,s= kill-after,k=", operands: "-", traits: ordered | abbreviates, action: wraps},
	{names: "nice", options: "adjustment,n=", traits: ordered | abbreviates, action: wraps},
	{names: "ionice", options: "class,c= classdata,n= pid,p=", traits: ordered, action: wraps},
	{names: "stdbuf", options: "input,i= output,o= error,e=", traits: ordered | abbreviates, action: wraps},
	{names: "time", options: "format,f= output,o=w", traits: ordered | abbreviates, action: wraps},
	{names: "chrt taskset gosu su-exec setarch faketime", operands: "-", traits: ordered, action: wraps},
	{names: "chroot", options: "userspec= groups=", operands: "-", traits: ordered | opensShell, action: wraps},
	{names: "flock", options: "command,c=c timeout,wait,w= conflict-exit-code,E=", operands: "-", traits: ordered, action: wraps},
	{names: "script", options: "command,c=c t?", operands: "w", traits: ordered, action: wraps},
	{names: "watch", options: "interval,n= differences,d? exec,x equexit,q=", traits: ordered | joins, action: wraps},
	{names: "strace ltrace", options: "output,o=w e= p= s= u= E= P= a=", traits: ordered, action: wraps},
	{names: "caffeinate", options: "t= w=", traits: ordered, action: wraps},
	{names: "unshare nsenter", options: "target,t= setuid,S= setgid,G=", traits: ordered | opensShell, action: wraps},
	{names: "systemd-run", options: "unit,u= property,p= setenv,E= uid= gid= working-directory=C", traits: ordered, action: wraps},
	{names: "proxychains", options: "f=", traits: ordered, action: wraps},
	{names: "sshpass", options: "p= f= d= P=", traits: ordered, action: wraps},
	{names: "xvfb-run", options: "server-args,s= server-num,n= error-file,e= auth-file,f=", traits: ordered, action: wraps},
	{names: "dotenv", options: "e= c= v=", traits: ordered, action: wraps},
	{names: "at batch", options: "f= q= t=", operands: "--------", traits: opensShell, action: wraps},
	{names: "npx bunx uvx", options: "package,p= call,c=c from= with= python=", traits: ordered, action: wraps},
	{names: "poetry pipenv pdm hatch rye pipx", subs: []program{{names: "run", traits: ordered, action: wraps}}},
	{names: "conda mamba micromamba", subs: []program{{names: "run", options: "name,n= prefix,p=", traits: ordered, action: wraps}}},
	{names: "uv", options: "directory=C project=", subs: []program{
		{names: "run", options: "with= python,p= group= extra= package= env-file= m", traits: ordered, action: wraps},
	}},
	{names: "bundle mise", subs: []program{{names: "exec", traits: ordered, action: wraps}}},
	{names: "direnv", subs: []program{{names: "exec", operands: "-", traits: ordered, action: wraps}}},
	{names: "nix-shell", options: "run,command=c"},
	{names: "find gfind", action: runsFind},
	{names: "xargs gxargs", traits: ordered | abbreviates, action: runsXargs,
		options: "null,0 arg-file,a=r delimiter,d= E= eof,e? I,J= replace,i? L= max-lines,l? max-args,n= max-procs,P= " +
			"max-chars,s= process-slot-var= R= S= no-run-if-empty,r"},
	{names: "parallel", traits: ordered, action: runsParallel,
		options: "dry-run,dryrun quote,q jobs,j,P= max-args,n= N= L= I= arg-file,a=r delimiter,d= colsep,C= header= nice= " +
			"delay= timeout= retries= halt= joblog=w results= tmpdir= workdir,wd=C sshlogin,S= env= tagstring= block="},
	{names: "apply_patch applypatch", action: patches},
}

// interpreters run code in another language.
var interpreters = []program{
	{names: "python pypy py", options: "c=e m=p W= X= check-hash-based-pycs=", traits: ordered, action: runsCode, language: python},
	{names: "node nodejs bun tsx ts-node", traits: ordered, action: runsCode, language: javascript,
		options: "eval,e=e print=e p require,r= import= loader= title= input-type= conditions,C= env-file= check,c?p test?p"},
	{names: "deno", subs: []program{
		{names: "eval", traits: ordered, action: runsCode, language: javascript},
		{names: "run", operands: "U"},
	}},
	{names: "ruby", options: "e=e r= I= C=C E= F? in-place,i? loop,n,p c?p", traits: ordered, action: runsCode, language: ruby},
	{names: "perl", options: "e,E=e M,m? I= F? C? in-place,i? loop,n,p,a", traits: ordered, action: runsCode, language: perl},
	{names: "php", options: "r=e d= c= f=P S=p l?p", traits: ordered, action: runsCode, language: php},
	{names: "lua luajit", options: "e=e l=", traits: ordered, action: runsCode, language: lua},
	{names: "awk gawk mawk nawk", options: "file,f=P source,e=e assign,v= field-separator,F= include,i=", traits: ordered, action: runsCode, language: awk},
}
