// Recording one spoken question, which ends by itself when the speaker falls silent.

const SPEECH_LEVEL = 0.015; // Root mean square, of full scale. A quiet room is well below it.
const SILENCE_MS = 1400; // Longer than a pause for thought in mid-question.
const PATIENCE_MS = 8000; // For the first word.
const LOOK_EVERY_MS = 50;

const CAUSES = {
  NotAllowedError: "The browser has blocked the microphone. Allow it in this site’s settings, or type instead.",
  NotFoundError: "No microphone was found.",
  NotReadableError: "Another program is using the microphone.",
};

/** Resolves once it is listening, to `stop` and to `sound`, the promise of the recording. */
export async function listen(longestSeconds, onLevel) {
  if (!isSecureContext) {
    throw new Error(
      "Browsers allow the microphone only over HTTPS or on localhost, and this page came by plain HTTP. " +
        "Type your question, or ask whoever runs the server to turn on HTTPS.",
    );
  }
  const stream = await navigator.mediaDevices.getUserMedia({ audio: true }).catch((error) => {
    throw new Error(CAUSES[error.name] ?? `The microphone cannot be used: ${error.message}`);
  });
  const recorder = new MediaRecorder(stream);
  const context = new AudioContext();
  const analyser = context.createAnalyser();
  context.createMediaStreamSource(stream).connect(analyser);

  const stop = () => recorder.state === "inactive" || recorder.stop();
  const samples = new Float32Array(analyser.fftSize);
  const latest = performance.now() + (longestSeconds - 2) * 1000;
  let until = performance.now() + PATIENCE_MS;
  const watch = setInterval(() => {
    analyser.getFloatTimeDomainData(samples);
    const level = Math.hypot(...samples) / Math.sqrt(samples.length);
    if (level > SPEECH_LEVEL) until = performance.now() + SILENCE_MS;
    if (performance.now() > Math.min(until, latest)) stop();
    onLevel(Math.min(level / (10 * SPEECH_LEVEL), 1));
  }, LOOK_EVERY_MS);

  const sound = new Promise((resolve) => {
    recorder.ondataavailable = ({ data }) => {
      clearInterval(watch);
      for (const track of stream.getTracks()) track.stop();
      context.close();
      resolve(data);
    };
  });
  recorder.start();
  return { stop, sound };
}
