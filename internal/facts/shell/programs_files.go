package shell

// filePrograms read, write or delete what their arguments name.
var filePrograms = []program{
	// Readers.
	{names: "cat", operands: "r*", action: concatenates},
	{names: "code subl xdg-open tac more less most bat batcat hexyl zcat bzcat xzcat zless expand unexpand fmt pr column comm cmp diff3 sdiff " +
		"wc cksum md5sum sha1sum sha256sum sha512sum shasum base32 uuencode xmllint", operands: "r*"},
	{names: "head tail", options: "lines,n= bytes,c= follow? f pid= sleep-interval,s=", operands: "r*", traits: abbreviates, action: passes},
	{names: "sort", options: "output,o=w key,k= field-separator,t= buffer-size,S= temporary-directory,T=", operands: "r*", traits: abbreviates, action: passes},
	{names: "uniq", options: "count,c skip-fields,f= skip-chars,s= check-chars,w=", operands: "rw", action: passes},
	{names: "shuf", options: "head-count,n= input-range,i= output,o=w", operands: "r"},
	{names: "cut", options: "delimiter,d= fields,f= characters,c= bytes,b=", operands: "r*"},
	{names: "paste", options: "delimiters,d=", operands: "r*"},
	{names: "join", options: "t= o= e= a= v= j= 1= 2=", operands: "r*"},
	{names: "nl fold", options: "b= n= w= v= i=", operands: "r*"},
	{names: "od hexdump hd strings", options: "A= t= N= j= n= s= e=", operands: "r*"},
	{names: "split", options: "bytes,b= lines,l= number,n= suffix-length,a= filter=c", operands: "r"},
	{names: "iconv", options: "from-code,f= to-code,t= output,o=w", operands: "r*"},
	{names: "diff", options: "recursive,r U= C= exclude,x= ignore-matching-lines,I= label=", operands: "r*"},
	{names: "rev", operands: "r*", action: reverses},
	{names: "base64", options: "decode,d,D wrap,w= input,i=r output,o=w", operands: "r*", traits: abbreviates | untrusted, action: decodesBase64},
	{names: "xxd", options: "decode,r c= g= l= s=", operands: "rw", traits: untrusted, action: decodesHex},
	{names: "grep egrep fgrep zgrep", operands: "pr*", traits: abbreviates, action: passes,
		options: "regexp,e=p file,f=P recursive,r,R,dereference-recursive after-context,A= before-context,B= context,C= " +
			"max-count,m= include=i exclude= exclude-dir= exclude-from=r directories,d= devices,D= label= color,colour? " +
			"only-matching,o count,c quiet,q,silent files-with-matches,l ignore-case,i invert-match,v"},
	{names: "rg ag ack", operands: "pr*", traits: recursive,
		options: "regexp,e=p file,f=P files?p glob,g,iglob=i type,t= type-not,T= after-context,A= before-context,B= context,C= " +
			"max-count,m= max-depth,d= max-columns,M= replace,r= threads,j= color= sort= pre=c count,c quiet,q files-with-matches,l"},
	{names: "sed", options: "expression,e=p file,f=P in-place,i,I? line-length,l=", operands: "pr*", traits: abbreviates},
	{names: "jq", options: "from-file,f=P arg== argjson== slurpfile== rawfile== indent=", operands: "pr*"},
	{names: "yq", options: "in-place,inplace,i output-format,o= input-format,p=", operands: "pr*"},
	{names: "openssl", options: "in=r out=w connect=h", traits: longDash | untrusted},
	{names: "gpg", options: "output,o=w recipient,r= local-user,u= passphrase=", operands: "r*", traits: untrusted},

	// Writers.
	{names: "tee", options: "append,a", operands: "w*", traits: abbreviates, action: tees},
	{names: "sponge", options: "append,a", operands: "w", action: tees},
	{names: "touch", options: "date,d= reference,r= t=", operands: "w*", traits: silent},
	{names: "mkdir mkfifo", options: "mode,m= parents,p", operands: "w*", traits: silent},
	{names: "truncate", options: "size,s= reference,r=", operands: "w*", traits: abbreviates},
	{names: "fallocate", options: "length,l= offset,o=", operands: "w"},
	{names: "vi vim nvim nano emacs ed ex sudoedit", options: "c= S= u= cmd=", operands: "E*"},
	{names: "patch", options: "input,i=r output,o=w strip,p= directory,d=C dry-run", operands: "wr", action: appliesDiff},
	{names: "chmod", options: "recursive,R reference=p r,w,x,X,s,t?p", operands: "pw*", traits: abbreviates},
	{names: "chown chgrp chcon", options: "recursive,R reference=p from=", operands: "pw*", traits: abbreviates},
	{names: "chattr chflags", options: "recursive,R i,a?p", operands: "pw*"},
	{names: "setfacl", options: "recursive,R modify,m= remove,x= set= M= X=", operands: "w*"},
	{names: "cp", options: "recursive,r,R archive,a>recursive force,f target-directory,t= suffix,S=", traits: abbreviates, action: copies},
	{names: "install", options: "mode,m= owner,o= group,g= target-directory,t= suffix,S=", operands: "w*", traits: abbreviates, action: copies},
	{names: "ln", options: "symbolic,s force,f target-directory,t= suffix,S=", operands: "r", traits: abbreviates, action: copies},
	{names: "mv", options: "force,f target-directory,t= suffix,S=", traits: abbreviates, action: moves},
	{names: "dd", options: "if=r of=w", traits: keyValues},

	// Archivers.
	{names: "tar bsdtar", traits: bareCluster | abbreviates, action: archives,
		options: "create,c,append,r,update,u extract,x,get list,t file,f= directory,C= exclude= exclude-from,X=r files-from,T=r " +
			"remove-files strip-components= transform= owner= group= to-command=c use-compress-program,I=c"},
	{names: "zip", options: "recursive,r,recurse-paths exclude,x= include,i= password,P= remove-files,move,m", operands: "wr*"},
	{names: "unzip", options: "d=w x= P=", operands: "r"},
	{names: "7z 7za", operands: "-wr*", traits: recursive | longDash},
	{names: "gzip gunzip bzip2 bunzip2 xz unxz", options: "recursive,r suffix,S= keep,k,stdout,to-stdout,c,list,l,test,t", operands: "r*", traits: consumes},
	{names: "zstd", options: "recursive,r o=w remove-files,rm", operands: "r*"},

	// Deleters.
	{names: "rm srm", options: "recursive,r,R force,f dir,d interactive? verbose,v no-preserve-root", operands: "d*", traits: abbreviates},
	{names: "rmdir unlink", operands: "d*"},
	{names: "rimraf trash trash-put del-cli", operands: "d*", traits: recursive},
	{names: "gio", subs: []program{{names: "trash", operands: "d*", traits: recursive}, {names: "remove", operands: "d*"}}},
	{names: "shred", options: "iterations,n= size,s= random-source= remove? u>remove force,f", operands: "w*", traits: abbreviates},

	// Programs that format or wipe a device.
	{names: "mkfs mkfs.* mke2fs mkswap mkntfs mkdosfs newfs newfs_apfs newfs_hfs newfs_msdos", options: "type,t= label,L= b= m= O= E= U=", operands: "w*"},
	{names: "wipefs", options: "all,a offset,o= types,t= dry-run,no-act,n force,f"},
	{names: "blkdiscard", options: "offset,o= length,l= step,p=", operands: "w*"},
	{names: "fdisk sfdisk gdisk cfdisk", options: "dry-run,list,l,dump,d", operands: "w"},
	{names: "sgdisk", options: "dry-run,print,p,pretend,P", operands: "w*"},
	{names: "parted", options: "dry-run,list,l align,a= script,s"},
	{names: "lvremove vgremove pvremove lvreduce", options: "dry-run,test,t force,f"},
	{names: "zfs zpool", subs: []program{{names: "destroy", options: "dry-run,n recursive,r,R force,f"}}},
}

// networkPrograms contact what their arguments name.
var networkPrograms = []program{
	{names: "curl", operands: "u*", traits: untrusted, action: downloads,
		options: "url=u proxy,x,preproxy=u output,o=w remote-name,O,remote-name-all output-dir= upload-file,T=r config,K=r " +
			"data,d,data-ascii,data-binary,data-urlencode,json=@ form,F=@ header,H=@ data-raw,form-string= url-query=@ " +
			"request,X= user,u= user-agent,A= referer,e= cookie,b= cookie-jar,c=w dump-header,D=w write-out,w= range,r= " +
			"max-time,m= connect-timeout= retry= retry-delay= retry-max-time= max-redirs= max-filesize= limit-rate= " +
			"cert,E= key= tls-max= ciphers= cert-type= key-type= local-port= expect100-timeout= keepalive-time= parallel-max= cacert= capath= resolve= connect-to= interface= unix-socket= proto= proto-redir= noproxy= " +
			"proxy-user,U= oauth2-bearer= aws-sigv4= netrc-file= continue-at,C= time-cond,z= speed-limit,Y= speed-time,y= " +
			"quote,Q= trace,trace-ascii,stderr=w socks4,socks5,socks5-hostname=u insecure,k location,L silent,s fail,f head,I"},
	{names: "wget", operands: "u*", traits: untrusted, action: downloads,
		options: "output,output-document,O=w output-file,o,append-output,a=w output-dir,directory-prefix,P= input-file,i=r " +
			"post-file,body-file=r post-data,body-data= method= header= user-agent,U= user= password= tries,t= timeout,T= " +
			"progress= wait,w= waitretry= quota,Q= cut-dirs= ca-certificate= execute,e= level,l= accept,A= reject,R= domains,D= limit-rate= load-cookies= save-cookies=w referer= n="},
	{names: "aria2c axel lynx w3m links", options: "output,out,o=w dir,d= x= s= n=", operands: "u*", traits: untrusted},
	{names: "http https xh", options: "output,o=w auth,a= session=", traits: untrusted, subs: []program{
		{names: "GET", operands: "u@*"}, {names: "POST", operands: "u@*"}, {names: "PUT", operands: "u@*"},
		{names: "PATCH", operands: "u@*"}, {names: "DELETE", operands: "u@*"}, {names: "HEAD", operands: "u@*"},
	}, operands: "u@*"},
	{names: "nc ncat netcat", options: "exec,e=c sh-exec,c=c listen,l p= s= w= i= q= x=h X=", operands: "h", traits: untrusted},
	{names: "telnet ftp tftp", options: "l= P=", operands: "h", traits: untrusted},
	{names: "socat", traits: untrusted | longDash},
	{names: "ping ping6 traceroute", options: "c= i= s= t= w= W= I= p= m=", operands: "h"},
	{names: "dig nslookup host whois", options: "t= p= x=", operands: "h"},
	{names: "ssh", operands: "h", traits: ordered | joins | remote | opensShell | untrusted, action: wraps,
		options: "B= b= c= D= E= e= F= I= i= J=h L= l= m= O= o= p= Q= R= S= W= w="},
	{names: "scp", options: "recursive,r c= F= i= J= l= o= P= S=", operands: "R*", action: copies},
	{names: "sftp", options: "b= c= F= i= J= l= o= P= S=", operands: "h", traits: remote},
	{names: "rsync", operands: "R*", action: copies,
		options: "recursive,r archive,a>recursive dry-run,n,list-only delete,del,delete-before,delete-during,delete-after,delete-delay,delete-excluded " +
			"rsh,e= exclude= include= filter,f= exclude-from=r include-from=r files-from=r chmod= chown= port= bwlimit= " +
			"link-dest= backup-dir= log-file=w rsync-path= timeout= max-size= min-size= temp-dir,T= remove-source-files"},
	{names: "rclone", options: "dry-run,n config= exclude= include= filter=", subs: []program{
		{names: "copy", operands: "RW", traits: recursive}, {names: "sync", operands: "RW", traits: recursive},
	}},
}
