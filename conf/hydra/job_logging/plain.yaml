# Messages go to standard error as they are, and to the job's log file with their time.
version: 1
formatters:
  dated:
    format: "%(asctime)s %(levelname)s %(message)s"
handlers:
  console:
    class: logging.StreamHandler
    stream: ext://sys.stderr
  file:
    class: logging.FileHandler
    formatter: dated
    encoding: utf-8
    filename: ${hydra.runtime.output_dir}/job.log
root:
  level: INFO
  handlers: [console, file]
disable_existing_loggers: false
