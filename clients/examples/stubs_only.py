"""A whole review and a whole coding, with nothing but the messages that protoc generates.

    stubs_only.py ADDRESS review FILE REQUEST     a line: text, responsive, privileged (1 or 0)
    stubs_only.py ADDRESS code FILE NAME=MEANING...     a line: text, codes joined by ";"

FILE is separated by tabs. Its labels stand in for people, who are asked only about each batch.
"""

import sys
from pathlib import Path

import grpc

from reviewrank.v1 import review_pb2, rounds_pb2, service_pb2


def rounds(channel, name, request, texts):
    """The reply to `request` as it stands each time, sending the texts only when it must."""
    call = channel.unary_unary(
        f"/reviewrank.v1.ReviewRankService/{name}",
        type(request).SerializeToString,
        getattr(service_pb2, f"{name}Response").FromString,
    )
    key = ""
    while True:
        request.collection.Clear()
        if key:
            request.collection.key = key
        else:
            request.collection.documents.texts.values.extend(texts)
        try:
            reply = call(request, timeout=900)
        except grpc.RpcError as error:
            if not key or error.code() != grpc.StatusCode.NOT_FOUND:
                raise
            key = ""
        else:
            key = reply.collection_key
            yield reply


def judge(judgments, row, selection, verdicts, time):
    judgments.rows.values.append(row)
    judgments.values.values.extend(verdicts)
    judgments.values.width = len(verdicts)
    judgments.selections.values.append(selection)
    judgments.times.values.append(time)


def review(channel, lines, asked_for):
    request = service_pb2.ReviewRoundRequest(
        brief={"request": asked_for}, job={"cost_preset": "cs1"}
    )
    replies = rounds(channel, "ReviewRound", request, [line[0] for line in lines])
    for time, reply in enumerate(replies, 1):
        plan = reply.plan
        if not plan.batch.values:
            break
        label = int(plan.batch_question == review_pb2.QUESTION_PRIVILEGED)
        for row, selection in zip(plan.batch.values, reply.batch_selections.values, strict=True):
            verdicts = [rounds_pb2.VERDICT_NOT_ASKED] * 2
            verdicts[label] = int(lines[row][1 + label])
            judge(request.judgments, row, selection, verdicts, time)
    return [("produce", "log", "withhold", "pending")[at] for at in plan.decisions.values]


def code(channel, lines, *meanings):
    frame = dict(meaning.split("=", 1) for meaning in meanings)
    codes = [{"name": name, "description": meaning} for name, meaning in frame.items()]
    request = service_pb2.CodingRoundRequest(brief={"codes": codes}, job={"target": 0.9})
    replies = rounds(channel, "CodingRound", request, [line[0] for line in lines])
    for time, reply in enumerate(replies, 1):
        inspection = reply.inspection
        reached = inspection.HasField("depth_for_target") and not inspection.depth_for_target
        if reached or not inspection.ranking.values:
            break
        rows = inspection.ranking.values[:25]
        for row, selection in zip(rows, reply.ranking_selections.values, strict=False):
            right = lines[row][1].split(";")
            judge(request.judgments, row, selection, [int(name in right) for name in frame], time)
    holds = iter(inspection.codes.values)
    return [";".join([name for name in frame if next(holds)]) for _ in lines]


if __name__ == "__main__":
    address, job, path, *brief = sys.argv[1:]
    lines = [line.split("\t") for line in Path(path).read_text("utf-8").splitlines()]
    options = [("grpc.max_receive_message_length", -1), ("grpc.enable_http_proxy", 0)]
    with grpc.insecure_channel(address, options) as channel:
        print(*{"review": review, "code": code}[job](channel, lines, *brief), sep="\n")
