import io.grpc.ManagedChannel;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.netty.NettyChannelBuilder;
import io.reviewrank.v1.Judgments;
import io.reviewrank.v1.Question;
import io.reviewrank.v1.ReviewPlan;
import io.reviewrank.v1.ReviewRankServiceGrpc;
import io.reviewrank.v1.ReviewRoundRequest;
import io.reviewrank.v1.ReviewRoundResponse;
import io.reviewrank.v1.RoundCollection;
import io.reviewrank.v1.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * A whole review over gRPC: {@code Review ADDRESS FILE REQUEST}.
 *
 * <p>A line of FILE holds a text, then responsive and privileged as 1 or 0, separated by tabs.
 * Those labels stand in for reviewers, who are asked only about each batch.
 */
public final class Review {
  private static final String[] DECISIONS = {"produce", "log", "withhold", "pending"};

  private final ManagedChannel channel;
  private final RoundCollection.Builder documents = RoundCollection.newBuilder();
  private final ReviewRoundRequest.Builder request = ReviewRoundRequest.newBuilder();
  private String key = "";

  private Review(ManagedChannel channel, List<String> texts, String askedFor) {
    this.channel = channel;
    documents.getDocumentsBuilder().getTextsBuilder().addAllValues(texts);
    request.getBriefBuilder().setRequest(askedFor);
    request.getJobBuilder().setCostPreset("cs1");
  }

  /** One round. The texts are sent only when the server does not have them. */
  private ReviewRoundResponse round() {
    request.setCollection(key.isEmpty() ? documents : RoundCollection.newBuilder().setKey(key));
    try {
      ReviewRoundResponse reply =
          ReviewRankServiceGrpc.newBlockingStub(channel)
              .withDeadlineAfter(15, TimeUnit.MINUTES)
              .reviewRound(request.build());
      key = reply.getCollectionKey();
      return reply;
    } catch (StatusRuntimeException error) {
      if (key.isEmpty() || error.getStatus().getCode() != Status.Code.NOT_FOUND) {
        throw error;
      }
      key = "";
      return round();
    }
  }

  private void judge(long row, long selection, boolean privilege, int verdict, int time) {
    Judgments.Builder judgments = request.getJudgmentsBuilder();
    judgments.getRowsBuilder().addValues(row);
    judgments.getSelectionsBuilder().addValues(selection);
    judgments.getTimesBuilder().addValues(time);
    judgments
        .getValuesBuilder()
        .setWidth(2)
        .addValues(privilege ? Verdict.VERDICT_NOT_ASKED_VALUE : verdict)
        .addValues(privilege ? verdict : Verdict.VERDICT_NOT_ASKED_VALUE);
  }

  public static void main(String[] arguments) throws IOException {
    List<String[]> lines =
        Files.readAllLines(Path.of(arguments[1])).stream().map(line -> line.split("\t")).toList();
    ManagedChannel channel =
        NettyChannelBuilder.forTarget(arguments[0])
            .usePlaintext()
            .maxInboundMessageSize(Integer.MAX_VALUE)
            .build();
    try {
      Review review =
          new Review(channel, lines.stream().map(line -> line[0]).toList(), arguments[2]);
      ReviewRoundResponse reply = review.round();
      for (int time = 1; reply.getPlan().getBatch().getValuesCount() > 0; time++) {
        ReviewPlan plan = reply.getPlan();
        boolean privilege = plan.getBatchQuestion() == Question.QUESTION_PRIVILEGED;
        for (int place = 0; place < plan.getBatch().getValuesCount(); place++) {
          long row = plan.getBatch().getValues(place);
          int verdict = Integer.parseInt(lines.get((int) row)[privilege ? 2 : 1]);
          review.judge(row, reply.getBatchSelections().getValues(place), privilege, verdict, time);
        }
        reply = review.round();
      }
      for (long decision : reply.getPlan().getDecisions().getValuesList()) {
        System.out.println(DECISIONS[(int) decision]);
      }
    } finally {
      channel.shutdownNow();
    }
  }
}
