FROM python:3.11-slim
# libgomp1 is the OpenMP runtime that implicit links to.
RUN apt-get update && apt-get install --yes --no-install-recommends libgomp1 && rm -rf /var/lib/apt/lists/*
COPY . /source
RUN pip install --no-cache-dir --constraint /source/requirements.txt /source \
    && useradd --uid 1000 --create-home earwitness \
    && install --directory --owner earwitness --mode 700 /data
USER earwitness
ENV EARWITNESS_HOME=/data
WORKDIR /data
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["earwitness"]
CMD ["serve", "--bind", "0.0.0.0:8000"]
