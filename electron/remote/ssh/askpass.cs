// On Windows, ssh runs this with its prompt, which may be a host's own text. The prompt goes on to askpass.js in a
// variable, so that no shell and no option parser ever reads it. The compiler that comes with Windows knows only C# 5.
using System;
using System.Diagnostics;

static class Askpass
{
    static int Main(string[] words)
    {
        Environment.SetEnvironmentVariable("RECTO_ASKPASS_TEXT", string.Join(" ", words));
        Environment.SetEnvironmentVariable("ELECTRON_RUN_AS_NODE", "1");
        Environment.SetEnvironmentVariable("NODE_OPTIONS", null);
        var start = new ProcessStartInfo
        {
            FileName = Environment.GetEnvironmentVariable("RECTO_ASKPASS_RUNTIME"),
            Arguments = "\"" + Environment.GetEnvironmentVariable("RECTO_ASKPASS_SCRIPT") + "\"",
            UseShellExecute = false,
            CreateNoWindow = true,
            // ssh's own input is the stream to the host.
            RedirectStandardInput = true,
            RedirectStandardOutput = true,
        };
        using (var script = Process.Start(start))
        using (var toSsh = Console.OpenStandardOutput())
        {
            script.StandardOutput.BaseStream.CopyTo(toSsh);
            script.WaitForExit();
            return script.ExitCode;
        }
    }
}
