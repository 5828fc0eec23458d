package shell

const (
	gitPaths       = "pathspec-from-file= pathspec-file-nul "
	gitWorkingTree = gitPaths + "patch,p quiet,q merge,m conflict= unified,U= inter-hunk-context= ours theirs overlay progress " +
		"recurse-submodules? ignore-skip-worktree-bits "
	gitMerging      = "abort continue quit skip strategy,s= strategy-option,X= gpg-sign,S? "
	containerExec   = "env,e= env-file= user,u= workdir,w= detach-keys= index= "
	containerCreate = containerExec + "volume,v= mount= publish,p= name= network,net= entrypoint= platform= label,l= hostname,h= memory,m= " +
		"cpus= gpus= restart= add-host= cap-add= cap-drop= device= pid= ipc= pull= security-opt= shm-size= tmpfs= ulimit= volumes-from="
)

var gitCommands = []program{
	{names: "add stage", options: gitPaths + "all,A force,f dry-run,n update,u patch,p chmod=", operands: "r*"},
	{names: "am", options: gitMerging},
	{names: "apply", options: "dry-run,check,stat,numstat directory= exclude= include= p=", operands: "r*", action: appliesDiff},
	{names: "blame", options: "L= contents=r", operands: "r*"},
	{names: "bisect", subs: []program{{names: "run", traits: ordered, action: wraps}}},
	{names: "branch", options: "delete,d force,f D>delete,force move,m M>move,force copy,c C>copy,force list,l all,a remotes,r " +
		"set-upstream-to,u= track,t? sort= format= points-at= verbose,v"},
	{names: "cat-file", operands: "o*"},
	{names: "checkout", options: gitWorkingTree + "force,f b= B= orphan= track? t>track detach,d guess", action: checksOut},
	{names: "checkout-index", options: "force,f all,a prefix="},
	{names: "cherry-pick", options: gitMerging + "mainline,m= no-commit,n"},
	{names: "clean", options: "force,f dry-run,n interactive,i exclude,e= quiet,q d x X"},
	{names: "clone", options: "branch,b= depth= origin,o= config,c= reference= filter= jobs,j= upload-pack,u=c", operands: "Uw"},
	{names: "commit", options: gitPaths + "message,m= file,F=r all,a amend no-verify,n verify dry-run author= date= fixup= squash= " +
		"reuse-message,C= reedit-message,c= template,t= trailer= cleanup= gpg-sign,S? signoff,s allow-empty untracked-files,u?"},
	{names: "config", options: "global system local file,f= unset get list,l"},
	{names: "fetch", options: "force,f prune,p all tags,t depth= jobs,j= dry-run upload-pack=c", operands: "U"},
	{names: "filter-branch", options: "force,f tree-filter= index-filter= env-filter= msg-filter="},
	{names: "filter-repo", options: "force,f dry-run,analyze path="},
	{names: "gc", options: "prune? aggressive auto force"},
	{names: "ls-remote", operands: "U"},
	{names: "merge", options: gitMerging + "message,m= file,F=r no-verify squash"},
	{names: "mv", options: "force,f dry-run,n", action: moves},
	{names: "prune", options: "dry-run,n expire="},
	{names: "pull", options: gitMerging + "force,f rebase,r? depth= dry-run", operands: "U"},
	{names: "push", operands: "U", options: "force,f force-with-lease? force-if-includes delete,d mirror prune all,branches tags follow-tags " +
		"dry-run,n no-verify verify set-upstream,u push-option,o= repo=U receive-pack,exec= atomic quiet,q verbose,v"},
	{names: "read-tree", options: "reset u m dry-run,n"},
	{names: "rebase", options: gitMerging + "interactive,i exec,x=c onto= root force-rebase,f no-verify autosquash"},
	{names: "reflog", options: "dry-run,n expire= expire-unreachable= all"},
	{names: "remote", subs: []program{{names: "remove rm"}, {names: "add", operands: "-U"}, {names: "set-url", operands: "-U"}}},
	{names: "reset", options: gitPaths + "hard soft mixed merge keep patch,p quiet,q"},
	{names: "restore", options: gitWorkingTree + "source,s= staged,S worktree,W ignore-unmerged", action: checksOut},
	{names: "rev-parse", action: printsDir},
	{names: "revert", options: gitMerging + "mainline,m= no-commit,n"},
	{names: "rm", options: gitPaths + "force,f cached dry-run,n recursive,r quiet,q ignore-unmatch", operands: "d*"},
	{names: "show", operands: "o*"},
	{names: "stash", options: gitPaths + "message,m= include-untracked,u all,a keep-index,k patch,p quiet,q"},
	{names: "submodule", options: "force,f", subs: []program{{names: "foreach", traits: ordered | joins, action: wraps}, {names: "deinit", options: "force,f"},
		{names: "add", options: "branch,b= name= depth=", operands: "U"}}},
	{names: "switch", options: "force,f discard-changes create,c= force-create,C= orphan= detach,d track? t>track merge,m conflict= quiet,q"},
	{names: "tag", options: "delete,d force,f annotate,a message,m= file,F=r list,l local-user,u= sign,s sort="},
	{names: "update-ref", options: "delete,d m= stdin"},
	{names: "worktree", options: "force,f b= B= dry-run,n reason="},
}

var composeCommands = []program{
	{names: "down", options: "volumes,v rmi= timeout,t= dry-run"},
	{names: "exec", options: containerExec, operands: "-", traits: ordered | remote, action: wraps},
	{names: "run", options: containerCreate, operands: "-", traits: ordered | isolates, action: wraps},
}

const composeOptions = "file,f= project-name,p= profile= env-file= project-directory= dry-run"

// tools are the programs of development and operations, most of which have subcommands.
var tools = []program{
	{names: "git", options: "C=C c= config-env= git-dir= work-tree= namespace= exec-path? attr-source= super-prefix=",
		traits: ownOptions | abbreviates, action: runsGit, subs: gitCommands},
	{names: "gh", options: "repo,R= body,b= body-file,F=r title,t= method,X= field,f= header,H= jq,q= yes,y", subs: []program{
		{names: "gist", subs: []program{{names: "create new", options: "desc,d= filename,f=", operands: "r*"}}},
	}},
	{names: "npm", options: "prefix=C workspace,w= registry=u global,g force,f dry-run tag= save-dev,D " +
		"otp= loglevel= access= scope= cache= userconfig=", subs: []program{
		{names: "publish pub publ publi publis"},
		{names: "install i in add isntall", operands: "U*"},
		{names: "uninstall remove rm un r unlink"},
		{names: "run run-script"},
		{names: "test t tst"},
		{names: "exec x", options: "package= call,c=c", traits: ordered, action: wraps},
	}},
	{names: "pnpm yarn", options: "dir,cwd,C=C filter,F= registry=u global,g force,f dry-run silent verbose recursive,r", subs: []program{
		{names: "install i"},
		{names: "add", operands: "U*"},
		{names: "exec", traits: ordered, action: wraps},
		{names: "rimraf", operands: "d*", traits: recursive},
		{names: "dlx", traits: ordered, action: wraps},
	}},
	{names: "pip", options: "proxy=u python=", subs: []program{{names: "install", operands: "U*",
		options: "requirement,r=r constraint,c=r editable,e=U index-url,i=u extra-index-url=u target,t= upgrade,U dry-run"}}},
	{names: "go", options: "C=C", traits: longDash, subs: []program{}},
	{names: "cargo", options: "manifest-path= package,p= config= color= Z= dry-run", subs: []program{}},
	{names: "make gmake", options: "directory,C=C file,f= dry-run,n,just-print"},
	{names: "docker podman nerdctl", options: "context,c= host,H= config= log-level= force,f all,a volumes", subs: []program{
		{names: "exec", options: containerExec, operands: "-", traits: ordered | remote, action: wraps},
		{names: "run", options: containerCreate, operands: "-", traits: ordered | isolates, action: wraps},
		{names: "compose", options: composeOptions, subs: composeCommands},
		{names: "container", subs: []program{
			{names: "exec", options: containerExec, operands: "-", traits: ordered | remote, action: wraps},
			{names: "run", options: containerCreate, operands: "-", traits: ordered | isolates, action: wraps},
		}},
		{names: "cp", operands: "R-"},
		{names: "volume", subs: []program{{names: "rm remove"}}},
	}},
	{names: "docker-compose podman-compose", options: composeOptions, subs: composeCommands},
	{names: "kubectl oc", subs: []program{
		{names: "exec", operands: "-", traits: ordered | remote, action: wraps},
		{names: "logs", options: "follow,f previous,p"},
		{names: "cp", operands: "R-"},
	}, options: "namespace,n= context= cluster= user= kubeconfig= server,s=u token= as= as-group= request-timeout= v= filename,f=U " +
		"cache-dir= certificate-authority= client-certificate= client-key= tls-server-name= " +
		"kustomize,k= selector,l= field-selector= output,o= container,c= replicas= grace-period= timeout= dry-run? all all-namespaces,A force help,h"},
	{names: "helm", options: "namespace,n= kube-context= kube-apiserver=u kube-token= kubeconfig= values,f= set= dry-run? help,h", subs: []program{{names: "uninstall delete del un"}}},
	{names: "terraform tofu terragrunt", options: "chdir=C var= var-file= target= out= auto-approve destroy dry-run help,h", traits: longDash, subs: []program{}},
	{names: "pulumi", options: "cwd,C=C stack,s= yes,y dry-run,preview-only help,h", subs: []program{{names: "destroy down"}}},
	{names: "aws", options: "profile= region= output= query= endpoint-url=u ca-bundle= color= exclude= include= dry-run,dryrun recursive debug", subs: []program{
		{names: "s3", subs: []program{{names: "cp", operands: "RW"}, {names: "sync", operands: "RW", traits: recursive}}},
	}},
	{names: "gcloud", options: "project= account= configuration= region= zone= format= filter= quiet,q help,h", subs: []program{}},
	{names: "gsutil", options: "o= h= u= recursive,r,R", subs: []program{{names: "cp", operands: "R*W"}}},
	{names: "az", options: "subscription= resource-group,g= name,n= output,o= query= yes,y help,h", subs: []program{}},
	{names: "psql", options: "command,c= file,f=r host,h=h port,p= username,U= dbname,d= set,v= output,o=w"},
	{names: "mysql mariadb", options: "execute,e= host,h=h port,P= user,u= password,p? database,D="},
	{names: "sqlite3", options: "cmd= init=r separator= newline=", operands: "r", traits: longDash},
	{names: "systemctl", options: "host,H= machine,M= type,t= property,p= signal,s= dry-run", subs: []program{}},
	{names: "celgate", options: "policy= host= project= dry-run help,h", subs: []program{}},
}
