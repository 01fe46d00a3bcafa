FROM python:3.11-slim

# The source is mounted, not copied, so that only the installed package stays in the image.
RUN --mount=target=/source \
    pip install --no-cache-dir --constraint /source/requirements.lock /source

RUN useradd --create-home --uid 1000 scalerel \
    && install -d -o scalerel -m 700 /home/scalerel/data /home/scalerel/.cache
USER scalerel
WORKDIR /home/scalerel
ENV SCALEREL_HOME=/home/scalerel/data

EXPOSE 8000
CMD ["scalerel", "serve", "--host", "0.0.0.0", "--port", "8000", "--no-browser"]
