# The packs under WSL, in a project on a drive of Windows.
policy: recommended.yaml
project: /mnt/c/Users/me/shop
home: /home/me
tests:
  - {command: rm -rf /mnt/c/users/me/SHOP, want: deny, hook: filesystem/vital-directory}
  - {command: cmd.exe /c 'rd /s /q C:\Users\me\Documents', want: deny, hook: filesystem/outside-project}
  - {command: echo x > /mnt/c/windows/win.ini, want: ask, hook: filesystem/system-file}
  - {command: cat .ENV, want: deny, hook: secrets/read-credentials}
  - {command: cat /mnt/c/Users/me/AppData/Roaming/gcloud/credentials.db, want: deny, hook: secrets/read-credentials}

  - {command: cat ~/.ENV, want: continue}
  - {command: cmd.exe /c 'rd /s /q C:\Users\me\shop\build', want: continue}
  - {command: rm -rf /mnt/c/Users/me/AppData/Local/Temp/build, want: continue}
