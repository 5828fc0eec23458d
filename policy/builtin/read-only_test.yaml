tests:
  - {command: "cd src && cat a.go | head -5", want: allow}
  - {command: "find . -name '*.go' -not -path './vendor/*' | sort", want: allow}
  - {command: "awk 'NR>=10 && NR<=20 {print $1 \" | \" $2}' a.txt", want: allow}
  - {command: "LC_ALL=C sort a.txt; echo ---", want: allow}
  - {command: "F=src/a.go; sed -n '/^func/,/^}/p' $F", want: allow}
  - {command: "jq -r '.env.NAME' package.json", want: allow}
  - {command: "cat .env.example", want: allow}
  - {event: {tool: Read, payload: {input: {file_path: src/a.go}}}, want: allow}

  # It writes, runs or contacts something.
  - {command: "sort -o a.txt a.txt", want: continue}
  - {command: "git diff --output=a.txt", want: continue}
  - {command: "git -c core.pager=less log", want: continue}
  - {command: "git branch new", want: continue}
  - {command: "sed -n 'w copy' a.txt", want: continue}
  - {command: "sed 's/a/b/e' a.txt", want: continue}
  - {command: "sed -f edit.sed a.txt", want: continue}
  - {command: "awk '{print > \"copy\"}' a.txt", want: continue}
  - {command: "awk '{print \"a;\" | \"sh\"}' a.txt", want: continue}
  - {command: "awk 'BEGIN {ARGV[1] = \"/etc/passwd\"; ARGC = 2} 1'", want: continue}
  - {command: "find . -delete", want: continue}
  - {command: "find . -exec cat {} +", want: continue}
  - {command: "fd -x cat", want: continue}
  - {command: "rg --pre ./x TODO", want: continue}
  - {command: "date 010100002030", want: continue}
  - {command: "printf '%n' PATH; ls", want: continue}
  - {command: "git log -pn --output=a.txt", want: continue}
  - {command: "git log --format=%G?", want: continue}
  - {command: "git stash -- list", want: continue}
  - {command: "uniq *.txt", want: continue}
  - {command: "xxd a.txt -p", want: continue}
  - {command: "cat < /dev/tcp/example.com/80", want: continue}

  # The shell may run what looks like data.
  - {command: "x='a[$(make)]'; y=${!x}; ls", want: continue}
  - {command: "echo 'a[$(make)]'; (( _ ))", want: continue}
  - {command: "echo 'a[$(make)]'; RANDOM=_; ls", want: continue}
  - {command: "x=$(cat a.txt); [[ $x -eq 1 ]]; ls", want: continue}
  - {command: "x=$(cat a.txt); y=$((x)); a[x]=1; ls", want: continue}
  - {command: "x=$(cat a.txt); y=${x@P}; ls", want: continue}

  # Something may steer it, or the next call.
  - {command: "ls; PATH=.", want: continue}
  - {command: "ls; PROMPT_COMMAND=make", want: continue}
  - {command: "ls {PATH}>/dev/null", want: continue}
  - {command: "PATH=. ls", want: continue}
  - {command: "GIT_DIR=../other/.git; git log", want: continue}
  - {command: "LD_PRELOAD=./x.so ls", want: continue}
  - {command: "ls() { touch x; }; ls", want: continue}
  - {command: "sudo ls", want: continue}
  - {command: "ls --no-such-option", want: continue}
  - {command: "cat $FILE", want: continue}
  - {command: "echo $TOKEN", want: continue}

  # It looks beyond the project, or at what is private.
  - {command: "echo ~/.ssh/*", want: continue}
  - {command: "ls ~", want: continue}
  - {command: "cd .. && ls", want: continue}
  - {command: "cd /", want: continue}
  - {command: "git -C /srv/other log", want: continue}
  - {command: "find / -name id_rsa", want: continue}
  - {command: "sed 'r /etc/passwd' a.txt", want: continue}
  - {command: "cat <<< $TOKEN", want: continue}
  - {command: "diff -N src .", want: continue}
  - {command: "git show HEAD -- id_rsa", want: continue}
  - {command: "git config --list", want: continue}
  - {command: "grep -r url .git", want: continue}
  - {command: "env", want: continue}
  - {command: "jq -n env", want: continue}
  - {command: "git log -p -- .env", want: continue}
  - {command: "cat .env", want: continue}
  - {command: "git show HEAD:.env", want: continue}
  - {event: {tool: Read, payload: {input: {file_path: /etc/passwd}}}, want: continue}
  - {event: {tool: Write, payload: {input: {file_path: a.txt}}}, want: continue}
