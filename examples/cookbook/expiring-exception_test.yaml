project: /work/legacy
time: 2027-02-28T12:00:00Z
tests:
  - {name: while it lasts, command: npm i -g grunt, want: continue, waived: no-global-installs}
  - {name: once it is over, command: npm i -g grunt, time: 2027-03-01T00:00:00Z, want: deny}
  - {name: in another project, command: npm i -g grunt, project: /work/app, want: deny}
  - {command: npm install, want: continue}
