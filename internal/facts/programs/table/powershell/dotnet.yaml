# Methods of .NET that have an effect, by their type and name. Their parameters are named as those of the like cmdlets.
cmdlets:
  System.IO.File.ReadAllText: &reads
    positions: [LiteralPath, Other...]
    values: [Other]
    options:
      LiteralPath: {value: read, asked_as: [Path]}
  System.IO.File.ReadAllLines: *reads
  System.IO.File.ReadAllBytes: *reads
  System.IO.File.ReadLines: *reads
  System.IO.File.OpenRead: *reads
  System.IO.File.OpenText: *reads
  System.IO.StreamReader.new: *reads
  System.IO.Compression.ZipFile.OpenRead: *reads
  System.Drawing.Image.FromFile: *reads
  System.Management.Automation.Language.Parser.ParseFile: *reads

  System.IO.File.WriteAllText: &writes
    traits: [no_output]
    positions: [LiteralPath, Value, Other...]
    values: [Value, Other]
    options:
      LiteralPath: {value: write, asked_as: [Path]}
  System.IO.File.WriteAllLines: *writes
  System.IO.File.WriteAllBytes: *writes
  System.IO.File.AppendAllText: *writes
  System.IO.File.AppendAllLines: *writes

  System.IO.File.Create: &opens
    positions: [LiteralPath, Other...]
    values: [Other]
    options:
      LiteralPath: {value: write, asked_as: [Path]}
  System.IO.File.CreateText: *opens
  System.IO.File.AppendText: *opens
  System.IO.File.OpenWrite: *opens
  System.IO.File.SetAttributes: *opens
  System.IO.File.SetLastWriteTime: *opens
  System.IO.StreamWriter.new: *opens
  System.IO.Directory.CreateDirectory: *opens

  System.IO.File.Open:
    positions: [LiteralPath, Other...]
    values: [Other]
    options:
      LiteralPath: {value: edit, asked_as: [Path]}

  System.IO.File.Delete: &deletes
    traits: [no_output]
    positions: [LiteralPath, Recurse]
    options:
      LiteralPath: {value: delete, asked_as: [Path]}
      Recurse: {effect: recursive}
  System.IO.Directory.Delete: *deletes

  System.IO.File.Copy:
    behavior: copy
    positions: [LiteralPath, Destination, Force]
    flags: [Force]
    options:
      LiteralPath: {value: read, asked_as: [Path]}
      Destination: {value: write}

  System.IO.File.Move: &moves
    behavior: move
    positions: [LiteralPath, Destination, Force]
    flags: [Force]
    options:
      LiteralPath: {value: delete, asked_as: [Path]}
      Destination: {value: write}
  System.IO.Directory.Move: *moves

  System.IO.Compression.ZipFile.CreateFromDirectory: &archives
    traits: [always_recursive]
    positions: [LiteralPath, DestinationPath, Other...]
    values: [Other]
    options:
      LiteralPath: {value: read, asked_as: [Path]}
      DestinationPath: {value: write}
  System.IO.Compression.ZipFile.ExtractToDirectory: {<<: *archives, traits: []}

  System.Net.WebClient.DownloadString: &fetches
    traits: [foreign_output]
    positions: [Uri, Other...]
    values: [Other]
    options:
      Uri: {value: url}
  System.Net.WebClient.DownloadData: *fetches
  System.Net.WebClient.OpenRead: *fetches
  System.Net.WebClient.UploadString: *fetches
  System.Net.WebClient.UploadData: *fetches
  System.Net.Http.HttpClient.GetAsync: *fetches
  System.Net.Http.HttpClient.GetStringAsync: *fetches
  System.Net.Http.HttpClient.GetByteArrayAsync: *fetches
  System.Net.Http.HttpClient.PostAsync: *fetches
  System.Net.WebRequest.Create: *fetches
  System.Net.HttpWebRequest.Create: *fetches

  System.Net.WebClient.DownloadFile:
    traits: [foreign_output]
    positions: [Uri, OutFile]
    options:
      Uri: {value: url}
      OutFile: {value: write}

  System.Net.WebClient.UploadFile:
    traits: [foreign_output]
    positions: [Uri, InFile...]
    options:
      Uri: {value: url}
      InFile: {value: read}

  System.Diagnostics.Process.Start:
    positions: [FilePath, ArgumentList]
    values: [FilePath, ArgumentList]

  System.Environment.SetEnvironmentVariable:
    traits: [no_output]
    positions: [Name, Value, Target]
    values: [Name, Value, Target]
