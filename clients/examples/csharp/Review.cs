// A whole review over HTTP, with no package: dotnet run -- http://HOST:PORT FILE REQUEST
//
// A line of FILE holds a text, then responsive and privileged as 1 or 0, separated by tabs.
// Those labels stand in for reviewers, who are asked only about each batch.

using System.Net;
using System.Text;
using System.Text.Json;

const int NotAsked = -1;
string[] decisions = ["produce", "log", "withhold", "pending"];

var server = new Uri(args[0]);
using var http = new HttpClient(new HttpClientHandler { UseProxy = !server.IsLoopback })
{
    BaseAddress = server,
    Timeout = TimeSpan.FromMinutes(15),
};
var lines = File.ReadAllLines(args[1]).Select(line => line.Split('\t')).ToArray();
var documents = new { documents = new { texts = new { values = lines.Select(line => line[0]) } } };
List<long> rows = [], verdicts = [], times = [], selections = [];
string? key = null;

var latest = await Round();
for (var time = 1; latest.Plan.Batch?.Values is { Length: > 0 } batch; time++)
{
    var privilege = latest.Plan.BatchQuestion == "QUESTION_PRIVILEGED";
    foreach (var row in batch)
    {
        var verdict = long.Parse(lines[row][privilege ? 2 : 1]);
        rows.Add(row);
        verdicts.AddRange(privilege ? [NotAsked, verdict] : [verdict, NotAsked]);
        times.Add(time);
    }
    selections.AddRange(latest.BatchSelections!.Values!);
    latest = await Round();
}
foreach (var decision in latest.Plan.Decisions.Values!) Console.WriteLine(decisions[decision]);

// One round. The texts are sent only when the server does not have them.
async Task<Reply> Round()
{
    var request = JsonSerializer.Serialize(new
    {
        brief = new { request = args[2] },
        job = new { costPreset = "cs1" },
        judgments = new
        {
            rows = new { values = rows },
            values = new { values = verdicts, width = 2 },
            times = new { values = times },
            selections = new { values = selections },
        },
        collection = key is null ? (object)documents : new { key },
    });
    using var body = new StringContent(request, Encoding.UTF8, "application/json");
    using var response = await http.PostAsync("/v1/ReviewRound", body);
    if (response.StatusCode == HttpStatusCode.NotFound && key is not null)
    {
        key = null;
        return await Round();
    }
    var json = await response.Content.ReadAsStringAsync();
    if (!response.IsSuccessStatusCode) throw new HttpRequestException(json);
    // These options read 64-bit numbers from strings, as protobuf's JSON writes them.
    var reply = JsonSerializer.Deserialize<Reply>(json, JsonSerializerOptions.Web)!;
    key = reply.CollectionKey;
    return reply;
}

// What is empty or zero is left out of a reply.
record Reply(string? CollectionKey, Plan Plan, Integers? BatchSelections);
record Plan(Integers Decisions, Integers? Batch, string? BatchQuestion);
record Integers(long[]? Values);
